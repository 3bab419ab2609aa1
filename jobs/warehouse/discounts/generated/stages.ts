// Generated from flow.ts. Do not edit; run `millrace generate`.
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
