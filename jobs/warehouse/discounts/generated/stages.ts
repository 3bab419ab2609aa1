// Generated from flow.ts (9e29e0d8cef4223e). Do not edit; run `millrace generate`.
import { decimalSum, exactSum, functionOfFlow, toScaled, type StageRun, type StageTask } from "millrace/codec";
import * as codecs from "./codecs.js";
import job from "./declaration.js";

const call0 = functionOfFlow(job, 0);

export function merge0(a: ReturnType<typeof codecs.exchange0Value.read>, b: ReturnType<typeof codecs.exchange0Value.read>): ReturnType<typeof codecs.exchange0Value.read> {
  return {
    lines_14: a.lines_14 + b.lines_14,
    givenAway_15: exactSum(a.givenAway_15, b.givenAway_15, "The sum \"given_away\""),
  };
}

export function add0(slots: Float64Array, at: number, more: Float64Array, from: number): void {
  const lines_14 = (slots[at + 0] as number) + (more[from + 0] as number);
  const givenAway_15 = exactSum((slots[at + 1] as number), (more[from + 1] as number), "The sum \"given_away\"");
  slots[at + 0] = lines_14;
  slots[at + 1] = givenAway_15;
}

/** Starts at read(lineitem). */
export function stage0(task: StageTask): StageRun {
  const test1_0 = task.test(1, 0);
  const test1_1 = task.test(1, 1);
  const test1_2 = task.test(1, 2);
  const function0 = task.function(0);
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const partials0 = task.partials(0);
  task.batches([codecs.stage0Field0, codecs.stage0Field1, codecs.stage0Field2, codecs.stage0Field3], (batch, ctx) => {
    const column0 = batch.columns[0] as ArrayLike<unknown>;
    const column1 = batch.columns[1] as ArrayLike<unknown>;
    const column2 = batch.columns[2] as ArrayLike<unknown>;
    const column3 = batch.columns[3] as ArrayLike<unknown>;
    for (let row = batch.row, end = batch.end; row < end; row++) {
      batch.row = row;
      const lQuantity_42 = column0[row] as codecs.LQuantityColumn4;
      const lExtendedprice_52 = column1[row] as codecs.LExtendedpriceColumn5;
      const lDiscount_62 = column2[row] as codecs.LDiscountColumn6;
      const lShipdate_102 = column3[row] as codecs.LShipdateColumn10;
      // where(l_shipdate, l_discount, l_quantity)
      if (!test1_0(lShipdate_102)) continue;
      if (!test1_1(lDiscount_62)) continue;
      if (!test1_2(lQuantity_42)) continue;
      // extend(saving)
      let made2: ReturnType<typeof codecs.result0>;
      try {
        made2 = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_52, l_discount: lDiscount_62 }, function0.context(ctx))));
      } catch (error) {
        function0.failed(error, ctx);
        continue;
      }
      // aggregate
      codecs.exchange0Key.write(partials0.begin(), { all: 0 });
      const numbers = partials0.numbers, at = 2 * partials0.count;
      numbers[at + 0] = 1; // lines_14
      numbers[at + 1] = toScaled(made2, 4); // givenAway_15
      partials0.end();
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const lQuantity_4 = fields.l_quantity as codecs.LQuantityColumn4;
    const lExtendedprice_5 = fields.l_extendedprice as codecs.LExtendedpriceColumn5;
    const lDiscount_6 = fields.l_discount as codecs.LDiscountColumn6;
    const lShipdate_10 = fields.l_shipdate as codecs.LShipdateColumn10;
    // where(l_shipdate, l_discount, l_quantity)
    if (!test1_0(lShipdate_10)) return;
    if (!test1_1(lDiscount_6)) return;
    if (!test1_2(lQuantity_4)) return;
    // extend(saving)
    let made: ReturnType<typeof codecs.result0>;
    try {
      made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_5, l_discount: lDiscount_6 }, function0.context(ctx))));
    } catch (error) {
      function0.failed(error, ctx);
      return;
    }
    // aggregate
    toExchange0(ctx, { all: 0 }, { lines_14: 1, givenAway_15: toScaled(made, 4) });
  });
}

/** Starts at aggregate. */
export function stage1(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange0Key, codecs.exchange0Value, (_group, values, ctx) => {
    let state: ReturnType<typeof merge0> = { lines_14: 0, givenAway_15: 0 };
    for (const value of values) state = merge0(state, value);
    const lines_14 = state.lines_14;
    const givenAway_15 = decimalSum(state.givenAway_15, 4, "The sum \"given_away\"");
    toOutputOutput(ctx, null, { lines: lines_14, given_away: givenAway_15 });
  });
}
