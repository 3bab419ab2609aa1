// Generated from flow.ts (85b11d923f59f217). Do not edit; run `millrace generate`.
import { present, Quantile, type BatchCells, type StageRun, type StageTask } from "millrace/codec";
import * as codecs from "./codecs.js";

export function merge1(a: ReturnType<typeof codecs.exchange1Value.read>, b: ReturnType<typeof codecs.exchange1Value.read>): ReturnType<typeof codecs.exchange1Value.read> {
  return {
    suppliers_15: a.suppliers_15 + b.suppliers_15,
    medianUnits_16Count: a.medianUnits_16Count + b.medianUnits_16Count,
    weight: a.weight + b.weight,
  };
}

export function add1(slots: Float64Array, at: number, more: Float64Array, from: number): void {
  const suppliers_15 = (slots[at + 0] as number) + (more[from + 0] as number);
  const medianUnits_16Count = (slots[at + 1] as number) + (more[from + 1] as number);
  const weight = (slots[at + 2] as number) + (more[from + 2] as number);
  slots[at + 0] = suppliers_15;
  slots[at + 1] = medianUnits_16Count;
  slots[at + 2] = weight;
}

/** Starts at read(lineitem). */
export function stage0(task: StageTask): StageRun {
  const test1_0 = task.test(1, 0);
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  const partials1 = task.partials(1);
  task.batches([codecs.stage0Field0, codecs.stage0Field1, codecs.stage0Field2, codecs.stage0Field3], [], (batch, ctx) => {
    const { values: values0, slots: slots0 } = batch.columns[0] as BatchCells;
    const { values: values1, slots: slots1 } = batch.columns[1] as BatchCells;
    const { values: values2, slots: slots2 } = batch.columns[2] as BatchCells;
    const { values: values3, slots: slots3 } = batch.columns[3] as BatchCells;
    const isTested2 = batch.tested.includes("l_shipdate");
    const direct1 = present(partials1);
    for (let { row, end, places } = batch; row < end; row++) {
      batch.row = row;
      const place = places[row] as number;
      // where(l_shipdate)
      if (!isTested2 && !test1_0((values2[slots2[place] as number] as codecs.LShipdateColumn10))) continue;
      // groupBy(mode).aggregate
      const lShipmode_132 = (values3.at(slots3[place] as number) as codecs.LShipmodeColumn13);
      const numbers2 = direct1.numbers, at2 = 3 * direct1.count;
      numbers2[at2 + 0] = 0; // suppliers_15
      numbers2[at2 + 1] = 1; // medianUnits_16Count
      numbers2[at2 + 2] = 0; // weight
      codecs.exchange1Key.write(direct1.begin(), { l_shipmode: lShipmode_132, part: 0, ranked: 0 });
      direct1.end();
      toExchange0(ctx, {
        l_shipmode: lShipmode_132,
        counted: (values0[slots0[place] as number] as codecs.LSuppkeyColumn2),
      }, {});
      toExchange1(ctx, {
        l_shipmode: lShipmode_132,
        part: 1,
        ranked: (values1[slots1[place] as number] as codecs.LQuantityColumn4),
      }, { suppliers_15: 0, medianUnits_16Count: 0, weight: 1 });
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const lSuppkey_2 = fields.l_suppkey as codecs.LSuppkeyColumn2;
    const lQuantity_4 = fields.l_quantity as codecs.LQuantityColumn4;
    const lShipdate_10 = fields.l_shipdate as codecs.LShipdateColumn10;
    const lShipmode_13 = fields.l_shipmode as codecs.LShipmodeColumn13;
    // where(l_shipdate)
    if (!test1_0(lShipdate_10)) return;
    // groupBy(mode).aggregate
    if (partials1 === undefined) toExchange1(ctx, { l_shipmode: lShipmode_13, part: 0, ranked: 0 }, { suppliers_15: 0, medianUnits_16Count: 1, weight: 0 });
    else {
      const numbers = partials1.numbers, at = 3 * partials1.count;
      numbers[at + 0] = 0; // suppliers_15
      numbers[at + 1] = 1; // medianUnits_16Count
      numbers[at + 2] = 0; // weight
      codecs.exchange1Key.write(partials1.begin(), { l_shipmode: lShipmode_13, part: 0, ranked: 0 });
      partials1.end();
    }
    toExchange0(ctx, { l_shipmode: lShipmode_13, counted: lSuppkey_2 }, {});
    toExchange1(ctx, { l_shipmode: lShipmode_13, part: 1, ranked: lQuantity_4 }, { suppliers_15: 0, medianUnits_16Count: 0, weight: 1 });
  });
}

/** Starts at groupBy(mode).aggregate. */
export function stage1(task: StageTask): StageRun {
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  return task.groups(codecs.exchange0Key, codecs.exchange0Value, (group, _values, ctx) => {
    toExchange1(ctx, { l_shipmode: group.l_shipmode, part: 0, ranked: 0 }, { suppliers_15: 1, medianUnits_16Count: 0, weight: 0 });
  });
}

/** Starts at groupBy(mode).aggregate. */
export function stage2(task: StageTask): StageRun {
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  return task.groups(codecs.exchange1Key, codecs.exchange1Value, (group, values, ctx) => {
    let state: ReturnType<typeof merge1> = { suppliers_15: 0, medianUnits_16Count: 0, weight: 0 };
    const medianUnits_16Quantile = new Quantile(0.5);
    for (const [key, value] of values.entries()) {
      if (key.part === 0) state = merge1(state, value);
      if (key.part === 1) medianUnits_16Quantile.add(key.ranked, value.weight, state.medianUnits_16Count);
    }
    const lShipmode_13 = group.l_shipmode;
    const suppliers_15 = state.suppliers_15;
    const medianUnits_16 = medianUnits_16Quantile.result();
    // sortBy(mode)
    toExchange2(ctx, { l_shipmode: lShipmode_13 }, { suppliers: suppliers_15, median_units: medianUnits_16 });
  });
}

/** Starts at sortBy(mode). */
export function stage3(task: StageTask): StageRun {
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  return task.rows(codecs.exchange2Key, codecs.exchange2Value, (key, value, ctx) => {
    toExchange3(ctx, key, value);
  });
}

/** Starts at sortBy(mode). */
export function stage4(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange3Key, codecs.exchange3Value, (_group, values, ctx) => {
    for (const [key, value] of values.entries()) {
      const lShipmode_13 = key.l_shipmode;
      const suppliers_15 = value.suppliers;
      const medianUnits_16 = value.median_units;
      toOutputOutput(ctx, null, { mode: lShipmode_13, suppliers: suppliers_15, median_units: medianUnits_16 });
    }
  });
}
