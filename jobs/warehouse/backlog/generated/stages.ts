// Generated from flow.ts (434b1c38782043fe). Do not edit; run `millrace generate`.
import { decimalSum, exactSum, functionOfFlow, toScaled, type StageRun, type StageTask } from "millrace/codec";
import * as codecs from "./codecs.js";
import job from "./declaration.js";

const call0 = functionOfFlow(job, 0);

export function merge4(a: ReturnType<typeof codecs.exchange4Value.read>, b: ReturnType<typeof codecs.exchange4Value.read>): ReturnType<typeof codecs.exchange4Value.read> {
  return { unshipped_50: exactSum(a.unshipped_50, b.unshipped_50, "The sum \"unshipped\"") };
}

export function add4(slots: Float64Array, at: number, more: Float64Array, from: number): void {
  const unshipped_50 = exactSum((slots[at + 0] as number), (more[from + 0] as number), "The sum \"unshipped\"");
  slots[at + 0] = unshipped_50;
}

/** Starts at read(lineitem). */
export function stage0(task: StageTask): StageRun {
  const test3_0 = task.test(3, 0);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  const table3 = task.table(3, codecs.exchange3Key, codecs.exchange3Value);
  const function0 = task.function(0);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const partials4 = task.partials(4);
  task.batches([codecs.stage0Field0, codecs.stage0Field1, codecs.stage0Field2, codecs.stage0Field3], (batch, ctx) => {
    const column0 = batch.columns[0] as ArrayLike<unknown>;
    const column1 = batch.columns[1] as ArrayLike<unknown>;
    const column2 = batch.columns[2] as ArrayLike<unknown>;
    const column3 = batch.columns[3] as ArrayLike<unknown>;
    for (let row = batch.row, end = batch.end; row < end; row++) {
      batch.row = row;
      const lOrderkey_32 = column0[row] as codecs.LOrderkeyColumn3;
      const lExtendedprice_82 = column1[row] as codecs.LExtendedpriceColumn8;
      const lDiscount_92 = column2[row] as codecs.LDiscountColumn9;
      const lShipdate_132 = column3[row] as codecs.LShipdateColumn13;
      // where(l_shipdate)
      if (!test3_0(lShipdate_132)) continue;
      // join(l_orderkey)
      const joinKey2 = { l_orderkey: lOrderkey_32 };
      if (!table3.isLoaded) {
        if (table3.mayMatch(joinKey2)) toExchange2(ctx, joinKey2, { l_orderkey: lOrderkey_32, l_extendedprice: lExtendedprice_82, l_discount: lDiscount_92 });
        continue;
      }
      for (let at2 = table3.first(joinKey2, lOrderkey_32); at2 !== 0; at2 = table3.next(at2)) {
        const other2 = table3.row(at2);
        const cName_472 = other2.c_name;
        // extend(net)
        let made2: ReturnType<typeof codecs.result0>;
        try {
          made2 = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_82, l_discount: lDiscount_92 }, function0.context(ctx))));
        } catch (error) {
          function0.failed(error, ctx);
          continue;
        }
        // groupBy(id, buyer).aggregate
        codecs.exchange4Key.write(partials4.begin(), { l_orderkey: lOrderkey_32, c_name: cName_472 });
        const numbers = partials4.numbers, at3 = 1 * partials4.count;
        numbers[at3 + 0] = toScaled(made2, 4); // unshipped_50
        partials4.end();
      }
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const lOrderkey_3 = fields.l_orderkey as codecs.LOrderkeyColumn3;
    const lExtendedprice_8 = fields.l_extendedprice as codecs.LExtendedpriceColumn8;
    const lDiscount_9 = fields.l_discount as codecs.LDiscountColumn9;
    const lShipdate_13 = fields.l_shipdate as codecs.LShipdateColumn13;
    // where(l_shipdate)
    if (!test3_0(lShipdate_13)) return;
    // join(l_orderkey)
    const joinKey = { l_orderkey: lOrderkey_3 };
    if (!table3.isLoaded) {
      if (table3.mayMatch(joinKey)) toExchange2(ctx, joinKey, { l_orderkey: lOrderkey_3, l_extendedprice: lExtendedprice_8, l_discount: lDiscount_9 });
      return;
    }
    for (let at = table3.first(joinKey, lOrderkey_3); at !== 0; at = table3.next(at)) {
      const other = table3.row(at);
      const cName_47 = other.c_name;
      // extend(net)
      let made: ReturnType<typeof codecs.result0>;
      try {
        made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_8, l_discount: lDiscount_9 }, function0.context(ctx))));
      } catch (error) {
        function0.failed(error, ctx);
        continue;
      }
      // groupBy(id, buyer).aggregate
      toExchange4(ctx, { l_orderkey: lOrderkey_3, c_name: cName_47 }, { unshipped_50: toScaled(made, 4) });
    }
  });
}

/** Starts at read(orders). */
export function stage1(task: StageTask): StageRun {
  const test4_0 = task.test(4, 0);
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const function0 = task.function(0);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const partials4 = task.partials(4);
  task.batches([codecs.stage1Field0, codecs.stage1Field1, codecs.stage1Field2], (batch, ctx) => {
    const column0 = batch.columns[0] as ArrayLike<unknown>;
    const column1 = batch.columns[1] as ArrayLike<unknown>;
    const column2 = batch.columns[2] as ArrayLike<unknown>;
    for (let row = batch.row, end = batch.end; row < end; row++) {
      batch.row = row;
      const oOrderkey_162 = column0[row] as codecs.OOrderkeyColumn16;
      const oCustkey_172 = column1[row] as codecs.OCustkeyColumn17;
      const oOrderdate_192 = column2[row] as codecs.OOrderdateColumn19;
      // where(o_orderdate)
      if (!test4_0(oOrderdate_192)) continue;
      // join(o_custkey)
      const joinKey3 = { o_custkey: oCustkey_172 };
      if (!table1.isLoaded) {
        if (table1.mayMatch(joinKey3)) toExchange0(ctx, joinKey3, { o_orderkey: oOrderkey_162 });
        continue;
      }
      for (let at3 = table1.first(joinKey3, oCustkey_172); at3 !== 0; at3 = table1.next(at3)) {
        const other3 = table1.row(at3);
        const cName_272 = other3.c_name;
        // join(l_orderkey)
        const joinKey4 = { l_orderkey: oOrderkey_162 };
        if (!table2.isLoaded) {
          if (table2.mayMatch(joinKey4)) toExchange3(ctx, joinKey4, { c_name: cName_272 });
          continue;
        }
        for (let at4 = table2.first(joinKey4, oOrderkey_162); at4 !== 0; at4 = table2.next(at4)) {
          const other4 = table2.row(at4);
          const lOrderkey_302 = other4.l_orderkey;
          const lExtendedprice_352 = other4.l_extendedprice;
          const lDiscount_362 = other4.l_discount;
          // extend(net)
          let made2: ReturnType<typeof codecs.result0>;
          try {
            made2 = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_352, l_discount: lDiscount_362 }, function0.context(ctx))));
          } catch (error) {
            function0.failed(error, ctx);
            continue;
          }
          // groupBy(id, buyer).aggregate
          codecs.exchange4Key.write(partials4.begin(), { l_orderkey: lOrderkey_302, c_name: cName_272 });
          const numbers = partials4.numbers, at5 = 1 * partials4.count;
          numbers[at5 + 0] = toScaled(made2, 4); // unshipped_50
          partials4.end();
        }
      }
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const oOrderkey_16 = fields.o_orderkey as codecs.OOrderkeyColumn16;
    const oCustkey_17 = fields.o_custkey as codecs.OCustkeyColumn17;
    const oOrderdate_19 = fields.o_orderdate as codecs.OOrderdateColumn19;
    // where(o_orderdate)
    if (!test4_0(oOrderdate_19)) return;
    // join(o_custkey)
    const joinKey = { o_custkey: oCustkey_17 };
    if (!table1.isLoaded) {
      if (table1.mayMatch(joinKey)) toExchange0(ctx, joinKey, { o_orderkey: oOrderkey_16 });
      return;
    }
    for (let at = table1.first(joinKey, oCustkey_17); at !== 0; at = table1.next(at)) {
      const other = table1.row(at);
      const cName_27 = other.c_name;
      // join(l_orderkey)
      const joinKey2 = { l_orderkey: oOrderkey_16 };
      if (!table2.isLoaded) {
        if (table2.mayMatch(joinKey2)) toExchange3(ctx, joinKey2, { c_name: cName_27 });
        continue;
      }
      for (let at2 = table2.first(joinKey2, oOrderkey_16); at2 !== 0; at2 = table2.next(at2)) {
        const other2 = table2.row(at2);
        const lOrderkey_30 = other2.l_orderkey;
        const lExtendedprice_35 = other2.l_extendedprice;
        const lDiscount_36 = other2.l_discount;
        // extend(net)
        let made: ReturnType<typeof codecs.result0>;
        try {
          made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_35, l_discount: lDiscount_36 }, function0.context(ctx))));
        } catch (error) {
          function0.failed(error, ctx);
          continue;
        }
        // groupBy(id, buyer).aggregate
        toExchange4(ctx, { l_orderkey: lOrderkey_30, c_name: cName_27 }, { unshipped_50: toScaled(made, 4) });
      }
    }
  });
}

/** Starts at read(customer). */
export function stage2(task: StageTask): StageRun {
  const test5_0 = task.test(5, 0);
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  const table0 = task.table(0, codecs.exchange0Key, codecs.exchange0Value);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const function0 = task.function(0);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const partials4 = task.partials(4);
  task.batches([codecs.stage2Field0, codecs.stage2Field1, codecs.stage2Field2], (batch, ctx) => {
    const column0 = batch.columns[0] as ArrayLike<unknown>;
    const column1 = batch.columns[1] as ArrayLike<unknown>;
    const column2 = batch.columns[2] as ArrayLike<unknown>;
    for (let row = batch.row, end = batch.end; row < end; row++) {
      batch.row = row;
      const cCustkey_02 = column0[row] as codecs.CCustkeyColumn0;
      const cName_12 = column1[row] as codecs.CNameColumn1;
      const cMktsegment_22 = column2[row] as codecs.CMktsegmentColumn2;
      // where(c_mktsegment)
      if (!test5_0(cMktsegment_22)) continue;
      // join(o_custkey)
      const joinKey3 = { o_custkey: cCustkey_02 };
      if (!table0.isLoaded) {
        if (table0.mayMatch(joinKey3)) toExchange1(ctx, joinKey3, { c_name: cName_12 });
        continue;
      }
      for (let at3 = table0.first(joinKey3, cCustkey_02); at3 !== 0; at3 = table0.next(at3)) {
        const other3 = table0.row(at3);
        const oOrderkey_222 = other3.o_orderkey;
        // join(l_orderkey)
        const joinKey4 = { l_orderkey: oOrderkey_222 };
        if (!table2.isLoaded) {
          if (table2.mayMatch(joinKey4)) toExchange3(ctx, joinKey4, { c_name: cName_12 });
          continue;
        }
        for (let at4 = table2.first(joinKey4, oOrderkey_222); at4 !== 0; at4 = table2.next(at4)) {
          const other4 = table2.row(at4);
          const lOrderkey_302 = other4.l_orderkey;
          const lExtendedprice_352 = other4.l_extendedprice;
          const lDiscount_362 = other4.l_discount;
          // extend(net)
          let made2: ReturnType<typeof codecs.result0>;
          try {
            made2 = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_352, l_discount: lDiscount_362 }, function0.context(ctx))));
          } catch (error) {
            function0.failed(error, ctx);
            continue;
          }
          // groupBy(id, buyer).aggregate
          codecs.exchange4Key.write(partials4.begin(), { l_orderkey: lOrderkey_302, c_name: cName_12 });
          const numbers = partials4.numbers, at5 = 1 * partials4.count;
          numbers[at5 + 0] = toScaled(made2, 4); // unshipped_50
          partials4.end();
        }
      }
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const cCustkey_0 = fields.c_custkey as codecs.CCustkeyColumn0;
    const cName_1 = fields.c_name as codecs.CNameColumn1;
    const cMktsegment_2 = fields.c_mktsegment as codecs.CMktsegmentColumn2;
    // where(c_mktsegment)
    if (!test5_0(cMktsegment_2)) return;
    // join(o_custkey)
    const joinKey = { o_custkey: cCustkey_0 };
    if (!table0.isLoaded) {
      if (table0.mayMatch(joinKey)) toExchange1(ctx, joinKey, { c_name: cName_1 });
      return;
    }
    for (let at = table0.first(joinKey, cCustkey_0); at !== 0; at = table0.next(at)) {
      const other = table0.row(at);
      const oOrderkey_22 = other.o_orderkey;
      // join(l_orderkey)
      const joinKey2 = { l_orderkey: oOrderkey_22 };
      if (!table2.isLoaded) {
        if (table2.mayMatch(joinKey2)) toExchange3(ctx, joinKey2, { c_name: cName_1 });
        continue;
      }
      for (let at2 = table2.first(joinKey2, oOrderkey_22); at2 !== 0; at2 = table2.next(at2)) {
        const other2 = table2.row(at2);
        const lOrderkey_30 = other2.l_orderkey;
        const lExtendedprice_35 = other2.l_extendedprice;
        const lDiscount_36 = other2.l_discount;
        // extend(net)
        let made: ReturnType<typeof codecs.result0>;
        try {
          made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_35, l_discount: lDiscount_36 }, function0.context(ctx))));
        } catch (error) {
          function0.failed(error, ctx);
          continue;
        }
        // groupBy(id, buyer).aggregate
        toExchange4(ctx, { l_orderkey: lOrderkey_30, c_name: cName_1 }, { unshipped_50: toScaled(made, 4) });
      }
    }
  });
}

/** Starts at join(o_custkey). */
export function stage3(task: StageTask): StageRun {
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const function0 = task.function(0);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  return task.rows(codecs.exchange0Key, codecs.exchange0Value, (key, value, ctx) => {
    for (let at = table1.first(key); at !== 0; at = table1.next(at)) {
      const other = table1.row(at);
      const oOrderkey_22 = value.o_orderkey;
      const cName_27 = other.c_name;
      // join(l_orderkey)
      const joinKey = { l_orderkey: oOrderkey_22 };
      if (!table2.isLoaded) {
        if (table2.mayMatch(joinKey)) toExchange3(ctx, joinKey, { c_name: cName_27 });
        continue;
      }
      for (let at2 = table2.first(joinKey, oOrderkey_22); at2 !== 0; at2 = table2.next(at2)) {
        const other2 = table2.row(at2);
        const lOrderkey_30 = other2.l_orderkey;
        const lExtendedprice_35 = other2.l_extendedprice;
        const lDiscount_36 = other2.l_discount;
        // extend(net)
        let made: ReturnType<typeof codecs.result0>;
        try {
          made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_35, l_discount: lDiscount_36 }, function0.context(ctx))));
        } catch (error) {
          function0.failed(error, ctx);
          continue;
        }
        // groupBy(id, buyer).aggregate
        toExchange4(ctx, { l_orderkey: lOrderkey_30, c_name: cName_27 }, { unshipped_50: toScaled(made, 4) });
      }
    }
  });
}

/** Starts at join(o_custkey). */
export function stage4(task: StageTask): StageRun {
  const table0 = task.table(0, codecs.exchange0Key, codecs.exchange0Value);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const function0 = task.function(0);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  return task.rows(codecs.exchange1Key, codecs.exchange1Value, (key, value, ctx) => {
    for (let at = table0.first(key); at !== 0; at = table0.next(at)) {
      const other = table0.row(at);
      const oOrderkey_22 = other.o_orderkey;
      const cName_27 = value.c_name;
      // join(l_orderkey)
      const joinKey = { l_orderkey: oOrderkey_22 };
      if (!table2.isLoaded) {
        if (table2.mayMatch(joinKey)) toExchange3(ctx, joinKey, { c_name: cName_27 });
        continue;
      }
      for (let at2 = table2.first(joinKey, oOrderkey_22); at2 !== 0; at2 = table2.next(at2)) {
        const other2 = table2.row(at2);
        const lOrderkey_30 = other2.l_orderkey;
        const lExtendedprice_35 = other2.l_extendedprice;
        const lDiscount_36 = other2.l_discount;
        // extend(net)
        let made: ReturnType<typeof codecs.result0>;
        try {
          made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_35, l_discount: lDiscount_36 }, function0.context(ctx))));
        } catch (error) {
          function0.failed(error, ctx);
          continue;
        }
        // groupBy(id, buyer).aggregate
        toExchange4(ctx, { l_orderkey: lOrderkey_30, c_name: cName_27 }, { unshipped_50: toScaled(made, 4) });
      }
    }
  });
}

/** Starts at join(l_orderkey). */
export function stage5(task: StageTask): StageRun {
  const table3 = task.table(3, codecs.exchange3Key, codecs.exchange3Value);
  const function0 = task.function(0);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  return task.rows(codecs.exchange2Key, codecs.exchange2Value, (key, value, ctx) => {
    for (let at = table3.first(key); at !== 0; at = table3.next(at)) {
      const other = table3.row(at);
      const lOrderkey_30 = value.l_orderkey;
      const lExtendedprice_35 = value.l_extendedprice;
      const lDiscount_36 = value.l_discount;
      const cName_47 = other.c_name;
      // extend(net)
      let made: ReturnType<typeof codecs.result0>;
      try {
        made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_35, l_discount: lDiscount_36 }, function0.context(ctx))));
      } catch (error) {
        function0.failed(error, ctx);
        continue;
      }
      // groupBy(id, buyer).aggregate
      toExchange4(ctx, { l_orderkey: lOrderkey_30, c_name: cName_47 }, { unshipped_50: toScaled(made, 4) });
    }
  });
}

/** Starts at join(l_orderkey). */
export function stage6(task: StageTask): StageRun {
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const function0 = task.function(0);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  return task.rows(codecs.exchange3Key, codecs.exchange3Value, (key, value, ctx) => {
    for (let at = table2.first(key); at !== 0; at = table2.next(at)) {
      const other = table2.row(at);
      const lOrderkey_30 = other.l_orderkey;
      const lExtendedprice_35 = other.l_extendedprice;
      const lDiscount_36 = other.l_discount;
      const cName_47 = value.c_name;
      // extend(net)
      let made: ReturnType<typeof codecs.result0>;
      try {
        made = codecs.result0(function0.returned(call0({ l_extendedprice: lExtendedprice_35, l_discount: lDiscount_36 }, function0.context(ctx))));
      } catch (error) {
        function0.failed(error, ctx);
        continue;
      }
      // groupBy(id, buyer).aggregate
      toExchange4(ctx, { l_orderkey: lOrderkey_30, c_name: cName_47 }, { unshipped_50: toScaled(made, 4) });
    }
  });
}

/** Starts at groupBy(id, buyer).aggregate. */
export function stage7(task: StageTask): StageRun {
  const toExchange5 = task.exchange(5, codecs.exchange5Key, codecs.exchange5Value);
  return task.groups(codecs.exchange4Key, codecs.exchange4Value, (group, values, ctx) => {
    let state: ReturnType<typeof merge4> = { unshipped_50: 0 };
    for (const value of values) state = merge4(state, value);
    const lOrderkey_30 = group.l_orderkey;
    const cName_47 = group.c_name;
    const unshipped_50 = decimalSum(state.unshipped_50, 4, "The sum \"unshipped\"");
    // top(20)
    toExchange5(ctx, { all: 0, unshipped: unshipped_50, l_orderkey: lOrderkey_30 }, { c_name: cName_47 });
  });
}

/** Starts at top(20). */
export function stage8(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange5Key, codecs.exchange5Value, (_group, values, ctx) => {
    let left = task.count;
    for (const [key, value] of values.entries()) {
      if (left-- === 0) break;
      const unshipped_50 = key.unshipped;
      const lOrderkey_30 = key.l_orderkey;
      const cName_47 = value.c_name;
      toOutputOutput(ctx, null, { id: lOrderkey_30, buyer: cName_47, unshipped: unshipped_50 });
    }
  });
}
