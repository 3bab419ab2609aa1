// Generated from flow.ts. Do not edit; run `millrace generate`.
import { decimalSum, exactSum, functionOfFlow, toScaled, type StageRun, type StageTask } from "millrace/codec";
import * as codecs from "./codecs.js";
import job from "./declaration.js";

const call0 = functionOfFlow(job, 0);
const call1 = functionOfFlow(job, 1);

export function merge8(a: ReturnType<typeof codecs.exchange8Value.read>, b: ReturnType<typeof codecs.exchange8Value.read>): ReturnType<typeof codecs.exchange8Value.read> {
  return {
    lines_91: a.lines_91 + b.lines_91,
    gross_92: exactSum(a.gross_92, b.gross_92, "The sum \"gross\""),
  };
}

export function add8(slots: Float64Array, at: number, more: Float64Array, from: number): void {
  const lines_91 = (slots[at + 0] as number) + (more[from + 0] as number);
  const gross_92 = exactSum((slots[at + 1] as number), (more[from + 1] as number), "The sum \"gross\"");
  slots[at + 0] = lines_91;
  slots[at + 1] = gross_92;
}

/** Starts at read(lineitem). */
export function stage0(task: StageTask): StageRun {
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  const table3 = task.table(3, codecs.exchange3Key, codecs.exchange3Value);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const lPartkey_1 = fields.l_partkey as codecs.LPartkeyColumn1;
    const lSuppkey_2 = fields.l_suppkey as codecs.LSuppkeyColumn2;
    const lExtendedprice_5 = fields.l_extendedprice as codecs.LExtendedpriceColumn5;
    const lShipdate_10 = fields.l_shipdate as codecs.LShipdateColumn10;
    // join(l_partkey)
    const joinKey = { lPartkey_22: lPartkey_1 };
    if (!table1.isLoaded) {
      if (table1.mayMatch(joinKey)) toExchange0(ctx, joinKey, { lSuppkey_2, lExtendedprice_5, lShipdate_10 });
      return;
    }
    for (let at = table1.first(joinKey); at !== 0; at = table1.next(at)) {
      // join(l_suppkey)
      const joinKey2 = { lSuppkey_37: lSuppkey_2 };
      if (!table3.isLoaded) {
        if (table3.mayMatch(joinKey2)) toExchange2(ctx, joinKey2, { lExtendedprice_28: lExtendedprice_5, lShipdate_33: lShipdate_10 });
        continue;
      }
      for (let at2 = table3.first(joinKey2); at2 !== 0; at2 = table3.next(at2)) {
        const other2 = table3.row(at2);
        const sNationkey_52 = other2.sNationkey_21;
        // join(s_nationkey)
        const joinKey3 = { sNationkey_53: sNationkey_52 };
        if (!table5.isLoaded) {
          if (table5.mayMatch(joinKey3)) toExchange4(ctx, joinKey3, { lExtendedprice_43: lExtendedprice_5, lShipdate_48: lShipdate_10 });
          continue;
        }
        for (let at3 = table5.first(joinKey3); at3 !== 0; at3 = table5.next(at3)) {
          const other3 = table5.row(at3);
          const nName_69 = other3.nName_14;
          const nRegionkey_70 = other3.nRegionkey_15;
          // join(n_regionkey)
          const joinKey4 = { nRegionkey_71: nRegionkey_70 };
          if (!table7.isLoaded) {
            if (table7.mayMatch(joinKey4)) toExchange6(ctx, joinKey4, { lExtendedprice_59: lExtendedprice_5, lShipdate_64: lShipdate_10, nName_69 });
            continue;
          }
          for (let at4 = table7.first(joinKey4); at4 !== 0; at4 = table7.next(at4)) {
            // extend(shipped)
            let made: ReturnType<typeof codecs.result1>;
            try {
              made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_10 }, function1.context(ctx))));
            } catch (error) {
              function1.failed(error, ctx);
              continue;
            }
            // groupBy(country, shipped).aggregate
            toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_5, 2) });
          }
        }
      }
    }
  });
}

/** Starts at read(part). */
export function stage1(task: StageTask): StageRun {
  const function0 = task.function(0);
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  const table0 = task.table(0, codecs.exchange0Key, codecs.exchange0Value);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  const table3 = task.table(3, codecs.exchange3Key, codecs.exchange3Value);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const pPartkey_16 = fields.p_partkey as codecs.PPartkeyColumn16;
    const pType_17 = fields.p_type as codecs.PTypeColumn17;
    // filter
    try {
      if (!(function0.returned(call0({ p_type: pType_17 }, function0.context(ctx))))) return;
    } catch (error) {
      function0.failed(error, ctx);
      return;
    }
    // join(l_partkey)
    const joinKey = { lPartkey_22: pPartkey_16 };
    if (!table0.isLoaded) {
      if (table0.mayMatch(joinKey)) toExchange1(ctx, joinKey, {});
      return;
    }
    for (let at = table0.first(joinKey); at !== 0; at = table0.next(at)) {
      const other = table0.row(at);
      const lSuppkey_25 = other.lSuppkey_2;
      const lExtendedprice_28 = other.lExtendedprice_5;
      const lShipdate_33 = other.lShipdate_10;
      // join(l_suppkey)
      const joinKey2 = { lSuppkey_37: lSuppkey_25 };
      if (!table3.isLoaded) {
        if (table3.mayMatch(joinKey2)) toExchange2(ctx, joinKey2, { lExtendedprice_28, lShipdate_33 });
        continue;
      }
      for (let at2 = table3.first(joinKey2); at2 !== 0; at2 = table3.next(at2)) {
        const other2 = table3.row(at2);
        const sNationkey_52 = other2.sNationkey_21;
        // join(s_nationkey)
        const joinKey3 = { sNationkey_53: sNationkey_52 };
        if (!table5.isLoaded) {
          if (table5.mayMatch(joinKey3)) toExchange4(ctx, joinKey3, { lExtendedprice_43: lExtendedprice_28, lShipdate_48: lShipdate_33 });
          continue;
        }
        for (let at3 = table5.first(joinKey3); at3 !== 0; at3 = table5.next(at3)) {
          const other3 = table5.row(at3);
          const nName_69 = other3.nName_14;
          const nRegionkey_70 = other3.nRegionkey_15;
          // join(n_regionkey)
          const joinKey4 = { nRegionkey_71: nRegionkey_70 };
          if (!table7.isLoaded) {
            if (table7.mayMatch(joinKey4)) toExchange6(ctx, joinKey4, { lExtendedprice_59: lExtendedprice_28, lShipdate_64: lShipdate_33, nName_69 });
            continue;
          }
          for (let at4 = table7.first(joinKey4); at4 !== 0; at4 = table7.next(at4)) {
            // extend(shipped)
            let made: ReturnType<typeof codecs.result1>;
            try {
              made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_33 }, function1.context(ctx))));
            } catch (error) {
              function1.failed(error, ctx);
              continue;
            }
            // groupBy(country, shipped).aggregate
            toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_28, 2) });
          }
        }
      }
    }
  });
}

/** Starts at join(l_partkey). */
export function stage2(task: StageTask): StageRun {
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  const table3 = task.table(3, codecs.exchange3Key, codecs.exchange3Value);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange0Key, codecs.exchange0Value, (key, value, ctx) => {
    for (let at = table1.first(key); at !== 0; at = table1.next(at)) {
      const lSuppkey_25 = value.lSuppkey_2;
      const lExtendedprice_28 = value.lExtendedprice_5;
      const lShipdate_33 = value.lShipdate_10;
      // join(l_suppkey)
      const joinKey = { lSuppkey_37: lSuppkey_25 };
      if (!table3.isLoaded) {
        if (table3.mayMatch(joinKey)) toExchange2(ctx, joinKey, { lExtendedprice_28, lShipdate_33 });
        continue;
      }
      for (let at2 = table3.first(joinKey); at2 !== 0; at2 = table3.next(at2)) {
        const other2 = table3.row(at2);
        const sNationkey_52 = other2.sNationkey_21;
        // join(s_nationkey)
        const joinKey2 = { sNationkey_53: sNationkey_52 };
        if (!table5.isLoaded) {
          if (table5.mayMatch(joinKey2)) toExchange4(ctx, joinKey2, { lExtendedprice_43: lExtendedprice_28, lShipdate_48: lShipdate_33 });
          continue;
        }
        for (let at3 = table5.first(joinKey2); at3 !== 0; at3 = table5.next(at3)) {
          const other3 = table5.row(at3);
          const nName_69 = other3.nName_14;
          const nRegionkey_70 = other3.nRegionkey_15;
          // join(n_regionkey)
          const joinKey3 = { nRegionkey_71: nRegionkey_70 };
          if (!table7.isLoaded) {
            if (table7.mayMatch(joinKey3)) toExchange6(ctx, joinKey3, { lExtendedprice_59: lExtendedprice_28, lShipdate_64: lShipdate_33, nName_69 });
            continue;
          }
          for (let at4 = table7.first(joinKey3); at4 !== 0; at4 = table7.next(at4)) {
            // extend(shipped)
            let made: ReturnType<typeof codecs.result1>;
            try {
              made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_33 }, function1.context(ctx))));
            } catch (error) {
              function1.failed(error, ctx);
              continue;
            }
            // groupBy(country, shipped).aggregate
            toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_28, 2) });
          }
        }
      }
    }
  });
}

/** Starts at join(l_partkey). */
export function stage3(task: StageTask): StageRun {
  const table0 = task.table(0, codecs.exchange0Key, codecs.exchange0Value);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  const table3 = task.table(3, codecs.exchange3Key, codecs.exchange3Value);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange1Key, codecs.exchange1Value, (key, _value, ctx) => {
    for (let at = table0.first(key); at !== 0; at = table0.next(at)) {
      const other = table0.row(at);
      const lSuppkey_25 = other.lSuppkey_2;
      const lExtendedprice_28 = other.lExtendedprice_5;
      const lShipdate_33 = other.lShipdate_10;
      // join(l_suppkey)
      const joinKey = { lSuppkey_37: lSuppkey_25 };
      if (!table3.isLoaded) {
        if (table3.mayMatch(joinKey)) toExchange2(ctx, joinKey, { lExtendedprice_28, lShipdate_33 });
        continue;
      }
      for (let at2 = table3.first(joinKey); at2 !== 0; at2 = table3.next(at2)) {
        const other2 = table3.row(at2);
        const sNationkey_52 = other2.sNationkey_21;
        // join(s_nationkey)
        const joinKey2 = { sNationkey_53: sNationkey_52 };
        if (!table5.isLoaded) {
          if (table5.mayMatch(joinKey2)) toExchange4(ctx, joinKey2, { lExtendedprice_43: lExtendedprice_28, lShipdate_48: lShipdate_33 });
          continue;
        }
        for (let at3 = table5.first(joinKey2); at3 !== 0; at3 = table5.next(at3)) {
          const other3 = table5.row(at3);
          const nName_69 = other3.nName_14;
          const nRegionkey_70 = other3.nRegionkey_15;
          // join(n_regionkey)
          const joinKey3 = { nRegionkey_71: nRegionkey_70 };
          if (!table7.isLoaded) {
            if (table7.mayMatch(joinKey3)) toExchange6(ctx, joinKey3, { lExtendedprice_59: lExtendedprice_28, lShipdate_64: lShipdate_33, nName_69 });
            continue;
          }
          for (let at4 = table7.first(joinKey3); at4 !== 0; at4 = table7.next(at4)) {
            // extend(shipped)
            let made: ReturnType<typeof codecs.result1>;
            try {
              made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_33 }, function1.context(ctx))));
            } catch (error) {
              function1.failed(error, ctx);
              continue;
            }
            // groupBy(country, shipped).aggregate
            toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_28, 2) });
          }
        }
      }
    }
  });
}

/** Starts at read(supplier). */
export function stage4(task: StageTask): StageRun {
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const sSuppkey_20 = fields.s_suppkey as codecs.SSuppkeyColumn20;
    const sNationkey_21 = fields.s_nationkey as codecs.SNationkeyColumn21;
    // join(l_suppkey)
    const joinKey = { lSuppkey_37: sSuppkey_20 };
    if (!table2.isLoaded) {
      if (table2.mayMatch(joinKey)) toExchange3(ctx, joinKey, { sNationkey_21 });
      return;
    }
    for (let at = table2.first(joinKey); at !== 0; at = table2.next(at)) {
      const other = table2.row(at);
      const lExtendedprice_43 = other.lExtendedprice_28;
      const lShipdate_48 = other.lShipdate_33;
      // join(s_nationkey)
      const joinKey2 = { sNationkey_53: sNationkey_21 };
      if (!table5.isLoaded) {
        if (table5.mayMatch(joinKey2)) toExchange4(ctx, joinKey2, { lExtendedprice_43, lShipdate_48 });
        continue;
      }
      for (let at2 = table5.first(joinKey2); at2 !== 0; at2 = table5.next(at2)) {
        const other2 = table5.row(at2);
        const nName_69 = other2.nName_14;
        const nRegionkey_70 = other2.nRegionkey_15;
        // join(n_regionkey)
        const joinKey3 = { nRegionkey_71: nRegionkey_70 };
        if (!table7.isLoaded) {
          if (table7.mayMatch(joinKey3)) toExchange6(ctx, joinKey3, { lExtendedprice_59: lExtendedprice_43, lShipdate_64: lShipdate_48, nName_69 });
          continue;
        }
        for (let at3 = table7.first(joinKey3); at3 !== 0; at3 = table7.next(at3)) {
          // extend(shipped)
          let made: ReturnType<typeof codecs.result1>;
          try {
            made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_48 }, function1.context(ctx))));
          } catch (error) {
            function1.failed(error, ctx);
            continue;
          }
          // groupBy(country, shipped).aggregate
          toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_43, 2) });
        }
      }
    }
  });
}

/** Starts at join(l_suppkey). */
export function stage5(task: StageTask): StageRun {
  const table3 = task.table(3, codecs.exchange3Key, codecs.exchange3Value);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange2Key, codecs.exchange2Value, (key, value, ctx) => {
    for (let at = table3.first(key); at !== 0; at = table3.next(at)) {
      const other = table3.row(at);
      const lExtendedprice_43 = value.lExtendedprice_28;
      const lShipdate_48 = value.lShipdate_33;
      const sNationkey_52 = other.sNationkey_21;
      // join(s_nationkey)
      const joinKey = { sNationkey_53: sNationkey_52 };
      if (!table5.isLoaded) {
        if (table5.mayMatch(joinKey)) toExchange4(ctx, joinKey, { lExtendedprice_43, lShipdate_48 });
        continue;
      }
      for (let at2 = table5.first(joinKey); at2 !== 0; at2 = table5.next(at2)) {
        const other2 = table5.row(at2);
        const nName_69 = other2.nName_14;
        const nRegionkey_70 = other2.nRegionkey_15;
        // join(n_regionkey)
        const joinKey2 = { nRegionkey_71: nRegionkey_70 };
        if (!table7.isLoaded) {
          if (table7.mayMatch(joinKey2)) toExchange6(ctx, joinKey2, { lExtendedprice_59: lExtendedprice_43, lShipdate_64: lShipdate_48, nName_69 });
          continue;
        }
        for (let at3 = table7.first(joinKey2); at3 !== 0; at3 = table7.next(at3)) {
          // extend(shipped)
          let made: ReturnType<typeof codecs.result1>;
          try {
            made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_48 }, function1.context(ctx))));
          } catch (error) {
            function1.failed(error, ctx);
            continue;
          }
          // groupBy(country, shipped).aggregate
          toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_43, 2) });
        }
      }
    }
  });
}

/** Starts at join(l_suppkey). */
export function stage6(task: StageTask): StageRun {
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange3Key, codecs.exchange3Value, (key, value, ctx) => {
    for (let at = table2.first(key); at !== 0; at = table2.next(at)) {
      const other = table2.row(at);
      const lExtendedprice_43 = other.lExtendedprice_28;
      const lShipdate_48 = other.lShipdate_33;
      const sNationkey_52 = value.sNationkey_21;
      // join(s_nationkey)
      const joinKey = { sNationkey_53: sNationkey_52 };
      if (!table5.isLoaded) {
        if (table5.mayMatch(joinKey)) toExchange4(ctx, joinKey, { lExtendedprice_43, lShipdate_48 });
        continue;
      }
      for (let at2 = table5.first(joinKey); at2 !== 0; at2 = table5.next(at2)) {
        const other2 = table5.row(at2);
        const nName_69 = other2.nName_14;
        const nRegionkey_70 = other2.nRegionkey_15;
        // join(n_regionkey)
        const joinKey2 = { nRegionkey_71: nRegionkey_70 };
        if (!table7.isLoaded) {
          if (table7.mayMatch(joinKey2)) toExchange6(ctx, joinKey2, { lExtendedprice_59: lExtendedprice_43, lShipdate_64: lShipdate_48, nName_69 });
          continue;
        }
        for (let at3 = table7.first(joinKey2); at3 !== 0; at3 = table7.next(at3)) {
          // extend(shipped)
          let made: ReturnType<typeof codecs.result1>;
          try {
            made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_48 }, function1.context(ctx))));
          } catch (error) {
            function1.failed(error, ctx);
            continue;
          }
          // groupBy(country, shipped).aggregate
          toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_43, 2) });
        }
      }
    }
  });
}

/** Starts at read(nation). */
export function stage7(task: StageTask): StageRun {
  const toExchange5 = task.exchange(5, codecs.exchange5Key, codecs.exchange5Value);
  const table4 = task.table(4, codecs.exchange4Key, codecs.exchange4Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const nNationkey_13 = fields.n_nationkey as codecs.NNationkeyColumn13;
    const nName_14 = fields.n_name as codecs.NNameColumn14;
    const nRegionkey_15 = fields.n_regionkey as codecs.NRegionkeyColumn15;
    // join(s_nationkey)
    const joinKey = { sNationkey_53: nNationkey_13 };
    if (!table4.isLoaded) {
      if (table4.mayMatch(joinKey)) toExchange5(ctx, joinKey, { nName_14, nRegionkey_15 });
      return;
    }
    for (let at = table4.first(joinKey); at !== 0; at = table4.next(at)) {
      const other = table4.row(at);
      const lExtendedprice_59 = other.lExtendedprice_43;
      const lShipdate_64 = other.lShipdate_48;
      // join(n_regionkey)
      const joinKey2 = { nRegionkey_71: nRegionkey_15 };
      if (!table7.isLoaded) {
        if (table7.mayMatch(joinKey2)) toExchange6(ctx, joinKey2, { lExtendedprice_59, lShipdate_64, nName_69: nName_14 });
        continue;
      }
      for (let at2 = table7.first(joinKey2); at2 !== 0; at2 = table7.next(at2)) {
        // extend(shipped)
        let made: ReturnType<typeof codecs.result1>;
        try {
          made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_64 }, function1.context(ctx))));
        } catch (error) {
          function1.failed(error, ctx);
          continue;
        }
        // groupBy(country, shipped).aggregate
        toExchange8(ctx, { nName_87: nName_14, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_59, 2) });
      }
    }
  });
}

/** Starts at join(s_nationkey). */
export function stage8(task: StageTask): StageRun {
  const table5 = task.table(5, codecs.exchange5Key, codecs.exchange5Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange4Key, codecs.exchange4Value, (key, value, ctx) => {
    for (let at = table5.first(key); at !== 0; at = table5.next(at)) {
      const other = table5.row(at);
      const lExtendedprice_59 = value.lExtendedprice_43;
      const lShipdate_64 = value.lShipdate_48;
      const nName_69 = other.nName_14;
      const nRegionkey_70 = other.nRegionkey_15;
      // join(n_regionkey)
      const joinKey = { nRegionkey_71: nRegionkey_70 };
      if (!table7.isLoaded) {
        if (table7.mayMatch(joinKey)) toExchange6(ctx, joinKey, { lExtendedprice_59, lShipdate_64, nName_69 });
        continue;
      }
      for (let at2 = table7.first(joinKey); at2 !== 0; at2 = table7.next(at2)) {
        // extend(shipped)
        let made: ReturnType<typeof codecs.result1>;
        try {
          made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_64 }, function1.context(ctx))));
        } catch (error) {
          function1.failed(error, ctx);
          continue;
        }
        // groupBy(country, shipped).aggregate
        toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_59, 2) });
      }
    }
  });
}

/** Starts at join(s_nationkey). */
export function stage9(task: StageTask): StageRun {
  const table4 = task.table(4, codecs.exchange4Key, codecs.exchange4Value);
  const toExchange6 = task.exchange(6, codecs.exchange6Key, codecs.exchange6Value);
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange5Key, codecs.exchange5Value, (key, value, ctx) => {
    for (let at = table4.first(key); at !== 0; at = table4.next(at)) {
      const other = table4.row(at);
      const lExtendedprice_59 = other.lExtendedprice_43;
      const lShipdate_64 = other.lShipdate_48;
      const nName_69 = value.nName_14;
      const nRegionkey_70 = value.nRegionkey_15;
      // join(n_regionkey)
      const joinKey = { nRegionkey_71: nRegionkey_70 };
      if (!table7.isLoaded) {
        if (table7.mayMatch(joinKey)) toExchange6(ctx, joinKey, { lExtendedprice_59, lShipdate_64, nName_69 });
        continue;
      }
      for (let at2 = table7.first(joinKey); at2 !== 0; at2 = table7.next(at2)) {
        // extend(shipped)
        let made: ReturnType<typeof codecs.result1>;
        try {
          made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_64 }, function1.context(ctx))));
        } catch (error) {
          function1.failed(error, ctx);
          continue;
        }
        // groupBy(country, shipped).aggregate
        toExchange8(ctx, { nName_87: nName_69, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_59, 2) });
      }
    }
  });
}

/** Starts at read(region). */
export function stage10(task: StageTask): StageRun {
  const test9_0 = task.test(9, 0);
  const toExchange7 = task.exchange(7, codecs.exchange7Key, codecs.exchange7Value);
  const table6 = task.table(6, codecs.exchange6Key, codecs.exchange6Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const rRegionkey_18 = fields.r_regionkey as codecs.RRegionkeyColumn18;
    const rName_19 = fields.r_name as codecs.RNameColumn19;
    // where(r_name)
    if (!test9_0(rName_19)) return;
    // join(n_regionkey)
    const joinKey = { nRegionkey_71: rRegionkey_18 };
    if (!table6.isLoaded) {
      if (table6.mayMatch(joinKey)) toExchange7(ctx, joinKey, {});
      return;
    }
    for (let at = table6.first(joinKey); at !== 0; at = table6.next(at)) {
      const other = table6.row(at);
      const lExtendedprice_77 = other.lExtendedprice_59;
      const lShipdate_82 = other.lShipdate_64;
      const nName_87 = other.nName_69;
      // extend(shipped)
      let made: ReturnType<typeof codecs.result1>;
      try {
        made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_82 }, function1.context(ctx))));
      } catch (error) {
        function1.failed(error, ctx);
        continue;
      }
      // groupBy(country, shipped).aggregate
      toExchange8(ctx, { nName_87, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_77, 2) });
    }
  });
}

/** Starts at join(n_regionkey). */
export function stage11(task: StageTask): StageRun {
  const table7 = task.table(7, codecs.exchange7Key, codecs.exchange7Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange6Key, codecs.exchange6Value, (key, value, ctx) => {
    for (let at = table7.first(key); at !== 0; at = table7.next(at)) {
      const lExtendedprice_77 = value.lExtendedprice_59;
      const lShipdate_82 = value.lShipdate_64;
      const nName_87 = value.nName_69;
      // extend(shipped)
      let made: ReturnType<typeof codecs.result1>;
      try {
        made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_82 }, function1.context(ctx))));
      } catch (error) {
        function1.failed(error, ctx);
        continue;
      }
      // groupBy(country, shipped).aggregate
      toExchange8(ctx, { nName_87, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_77, 2) });
    }
  });
}

/** Starts at join(n_regionkey). */
export function stage12(task: StageTask): StageRun {
  const table6 = task.table(6, codecs.exchange6Key, codecs.exchange6Value);
  const function1 = task.function(1);
  const toExchange8 = task.exchange(8, codecs.exchange8Key, codecs.exchange8Value);
  return task.rows(codecs.exchange7Key, codecs.exchange7Value, (key, _value, ctx) => {
    for (let at = table6.first(key); at !== 0; at = table6.next(at)) {
      const other = table6.row(at);
      const lExtendedprice_77 = other.lExtendedprice_59;
      const lShipdate_82 = other.lShipdate_64;
      const nName_87 = other.nName_69;
      // extend(shipped)
      let made: ReturnType<typeof codecs.result1>;
      try {
        made = codecs.result1(function1.returned(call1({ l_shipdate: lShipdate_82 }, function1.context(ctx))));
      } catch (error) {
        function1.failed(error, ctx);
        continue;
      }
      // groupBy(country, shipped).aggregate
      toExchange8(ctx, { nName_87, shipped_90: made }, { lines_91: 1, gross_92: toScaled(lExtendedprice_77, 2) });
    }
  });
}

/** Starts at groupBy(country, shipped).aggregate. */
export function stage13(task: StageTask): StageRun {
  const toExchange9 = task.exchange(9, codecs.exchange9Key, codecs.exchange9Value);
  return task.groups(codecs.exchange8Key, codecs.exchange8Value, (group, values, ctx) => {
    let state: ReturnType<typeof merge8> = { lines_91: 0, gross_92: 0 };
    for (const value of values) state = merge8(state, value);
    const nName_87 = group.nName_87;
    const shipped_90 = group.shipped_90;
    const lines_91 = state.lines_91;
    const gross_92 = decimalSum(state.gross_92, 2, "The sum \"gross\"");
    // sortBy(country, shipped)
    toExchange9(ctx, { nName_87, shipped_90 }, { lines_91, gross_92 });
  });
}

/** Starts at sortBy(country, shipped). */
export function stage14(task: StageTask): StageRun {
  const toExchange10 = task.exchange(10, codecs.exchange10Key, codecs.exchange10Value);
  return task.rows(codecs.exchange9Key, codecs.exchange9Value, (key, value, ctx) => {
    toExchange10(ctx, key, value);
  });
}

/** Starts at sortBy(country, shipped). */
export function stage15(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange10Key, codecs.exchange10Value, (_group, values, ctx) => {
    for (const [key, value] of values.entries()) {
      const nName_87 = key.nName_87;
      const shipped_90 = key.shipped_90;
      const lines_91 = value.lines_91;
      const gross_92 = value.gross_92;
      toOutputOutput(ctx, null, { country: nName_87, shipped: shipped_90, lines: lines_91, gross: gross_92 });
    }
  });
}
