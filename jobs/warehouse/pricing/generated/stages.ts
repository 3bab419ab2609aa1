// Generated from flow.ts (13e436639469e69c). Do not edit; run `millrace generate`.
import {
  decimalSum,
  exactSum,
  functionOfFlow,
  roundingError,
  toScaled,
  type StageRun,
  type StageTask,
} from "millrace/codec";
import * as codecs from "./codecs.js";
import job from "./declaration.js";

const call0 = functionOfFlow(job, 0);

export function merge0(a: ReturnType<typeof codecs.exchange0Value.read>, b: ReturnType<typeof codecs.exchange0Value.read>): ReturnType<typeof codecs.exchange0Value.read> {
  return {
    lines_14: a.lines_14 + b.lines_14,
    units_15: exactSum(a.units_15, b.units_15, "The sum \"units\""),
    gross_16: exactSum(a.gross_16, b.gross_16, "The sum \"gross\""),
    givenAway_17: exactSum(a.givenAway_17, b.givenAway_17, "The sum \"given_away\""),
    meanTax_18: a.meanTax_18 + b.meanTax_18,
    meanTax_18Error: a.meanTax_18Error + b.meanTax_18Error + roundingError(a.meanTax_18, b.meanTax_18),
    meanTax_18Count: a.meanTax_18Count + b.meanTax_18Count,
  };
}

export function add0(slots: Float64Array, at: number, more: Float64Array, from: number): void {
  const lines_14 = (slots[at + 0] as number) + (more[from + 0] as number);
  const units_15 = exactSum((slots[at + 1] as number), (more[from + 1] as number), "The sum \"units\"");
  const gross_16 = exactSum((slots[at + 2] as number), (more[from + 2] as number), "The sum \"gross\"");
  const givenAway_17 = exactSum((slots[at + 3] as number), (more[from + 3] as number), "The sum \"given_away\"");
  const meanTax_18 = (slots[at + 4] as number) + (more[from + 4] as number);
  const meanTax_18Error = (slots[at + 5] as number) + (more[from + 5] as number) + roundingError((slots[at + 4] as number), (more[from + 4] as number));
  const meanTax_18Count = (slots[at + 6] as number) + (more[from + 6] as number);
  slots[at + 0] = lines_14;
  slots[at + 1] = units_15;
  slots[at + 2] = gross_16;
  slots[at + 3] = givenAway_17;
  slots[at + 4] = meanTax_18;
  slots[at + 5] = meanTax_18Error;
  slots[at + 6] = meanTax_18Count;
}

/** Starts at read(lineitem). */
export function stage0(task: StageTask): StageRun {
  const test1_0 = task.test(1, 0);
  const function0 = task.function(0);
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const partials0 = task.partials(0);
  task.batches([codecs.stage0Field0, codecs.stage0Field1, codecs.stage0Field2, codecs.stage0Field3, codecs.stage0Field4, codecs.stage0Field5, codecs.stage0Field6], (batch, ctx) => {
    const column0 = batch.columns[0] as ArrayLike<unknown>;
    const column1 = batch.columns[1] as ArrayLike<unknown>;
    const column2 = batch.columns[2] as ArrayLike<unknown>;
    const column3 = batch.columns[3] as ArrayLike<unknown>;
    const column4 = batch.columns[4] as ArrayLike<unknown>;
    const column5 = batch.columns[5] as ArrayLike<unknown>;
    const column6 = batch.columns[6] as ArrayLike<unknown>;
    for (let row = batch.row, end = batch.end; row < end; row++) {
      batch.row = row;
      const lQuantity_42 = column0[row] as codecs.LQuantityColumn4;
      const lExtendedprice_52 = column1[row] as codecs.LExtendedpriceColumn5;
      const lDiscount_62 = column2[row] as codecs.LDiscountColumn6;
      const lTax_72 = column3[row] as codecs.LTaxColumn7;
      const lReturnflag_82 = column4[row] as codecs.LReturnflagColumn8;
      const lLinestatus_92 = column5[row] as codecs.LLinestatusColumn9;
      const lShipdate_102 = column6[row] as codecs.LShipdateColumn10;
      // where(l_shipdate)
      if (!test1_0(lShipdate_102)) continue;
      // extend(saving)
      let made2: ReturnType<typeof codecs.result0>;
      try {
        made2 = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_52, l_discount: lDiscount_62 }, function0.context(ctx))));
      } catch (error) {
        function0.failed(error, ctx);
        continue;
      }
      // groupBy(flag, status).aggregate
      codecs.exchange0Key.write(partials0.begin(), { l_returnflag: lReturnflag_82, l_linestatus: lLinestatus_92 });
      const numbers = partials0.numbers, at = 7 * partials0.count;
      numbers[at + 0] = 1; // lines_14
      numbers[at + 1] = toScaled(lQuantity_42, 2); // units_15
      numbers[at + 2] = toScaled(lExtendedprice_52, 2); // gross_16
      numbers[at + 3] = toScaled(made2, 4); // givenAway_17
      numbers[at + 4] = toScaled(lTax_72, 2); // meanTax_18
      numbers[at + 5] = 0; // meanTax_18Error
      numbers[at + 6] = 1; // meanTax_18Count
      partials0.end();
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const lQuantity_4 = fields.l_quantity as codecs.LQuantityColumn4;
    const lExtendedprice_5 = fields.l_extendedprice as codecs.LExtendedpriceColumn5;
    const lDiscount_6 = fields.l_discount as codecs.LDiscountColumn6;
    const lTax_7 = fields.l_tax as codecs.LTaxColumn7;
    const lReturnflag_8 = fields.l_returnflag as codecs.LReturnflagColumn8;
    const lLinestatus_9 = fields.l_linestatus as codecs.LLinestatusColumn9;
    const lShipdate_10 = fields.l_shipdate as codecs.LShipdateColumn10;
    // where(l_shipdate)
    if (!test1_0(lShipdate_10)) return;
    // extend(saving)
    let made: ReturnType<typeof codecs.result0>;
    try {
      made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_5, l_discount: lDiscount_6 }, function0.context(ctx))));
    } catch (error) {
      function0.failed(error, ctx);
      return;
    }
    // groupBy(flag, status).aggregate
    toExchange0(ctx, { l_returnflag: lReturnflag_8, l_linestatus: lLinestatus_9 }, {
      lines_14: 1,
      units_15: toScaled(lQuantity_4, 2),
      gross_16: toScaled(lExtendedprice_5, 2),
      givenAway_17: toScaled(made, 4),
      meanTax_18: toScaled(lTax_7, 2),
      meanTax_18Error: 0,
      meanTax_18Count: 1,
    });
  });
}

/** Starts at groupBy(flag, status).aggregate. */
export function stage1(task: StageTask): StageRun {
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  return task.groups(codecs.exchange0Key, codecs.exchange0Value, (group, values, ctx) => {
    let state: ReturnType<typeof merge0> = {
      lines_14: 0,
      units_15: 0,
      gross_16: 0,
      givenAway_17: 0,
      meanTax_18: 0,
      meanTax_18Error: 0,
      meanTax_18Count: 0,
    };
    for (const value of values) state = merge0(state, value);
    const lReturnflag_8 = group.l_returnflag;
    const lLinestatus_9 = group.l_linestatus;
    const lines_14 = state.lines_14;
    const units_15 = decimalSum(state.units_15, 2, "The sum \"units\"");
    const gross_16 = decimalSum(state.gross_16, 2, "The sum \"gross\"");
    const givenAway_17 = decimalSum(state.givenAway_17, 4, "The sum \"given_away\"");
    const meanTax_18 = (state.meanTax_18 + state.meanTax_18Error) / 100 / state.meanTax_18Count;
    // sortBy(flag, status)
    toExchange1(ctx, { l_returnflag: lReturnflag_8, l_linestatus: lLinestatus_9 }, {
      lines: lines_14,
      units: units_15,
      gross: gross_16,
      given_away: givenAway_17,
      mean_tax: meanTax_18,
    });
  });
}

/** Starts at sortBy(flag, status). */
export function stage2(task: StageTask): StageRun {
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  return task.rows(codecs.exchange1Key, codecs.exchange1Value, (key, value, ctx) => {
    toExchange2(ctx, key, value);
  });
}

/** Starts at sortBy(flag, status). */
export function stage3(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange2Key, codecs.exchange2Value, (_group, values, ctx) => {
    for (const [key, value] of values.entries()) {
      const lReturnflag_8 = key.l_returnflag;
      const lLinestatus_9 = key.l_linestatus;
      const lines_14 = value.lines;
      const units_15 = value.units;
      const gross_16 = value.gross;
      const givenAway_17 = value.given_away;
      const meanTax_18 = value.mean_tax;
      toOutputOutput(ctx, null, {
        flag: lReturnflag_8,
        status: lLinestatus_9,
        lines: lines_14,
        units: units_15,
        gross: gross_16,
        given_away: givenAway_17,
        mean_tax: meanTax_18,
      });
    }
  });
}
