// Generated from flow.ts. Do not edit; run `millrace generate`.
import type { StageRun, StageTask } from "millrace/codec";
import * as codecs from "./codecs.js";

/** Starts at read(lineitem). */
export function stage0(task: StageTask): StageRun {
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toOutputOutput = task.output("output");
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const lOrderkey_0 = fields.l_orderkey as codecs.LOrderkeyColumn0;
    const lLinenumber_3 = fields.l_linenumber as codecs.LLinenumberColumn3;
    const lExtendedprice_5 = fields.l_extendedprice as codecs.LExtendedpriceColumn5;
    const lShipmode_11 = fields.l_shipmode as codecs.LShipmodeColumn11;
    const lComment_12 = fields.l_comment as codecs.LCommentColumn12;
    // join(l_orderkey)
    const joinKey = { lOrderkey_18: lOrderkey_0 };
    if (!table1.isLoaded) {
      if (table1.mayMatch(joinKey)) toExchange0(ctx, joinKey, { lOrderkey_0, lLinenumber_3, lExtendedprice_5, lShipmode_11, lComment_12 });
      return;
    }
    for (let at = table1.first(joinKey); at !== 0; at = table1.next(at)) {
      const other = table1.row(at);
      const oCustkey_32 = other.oCustkey_14;
      const oOrderdate_34 = other.oOrderdate_16;
      toOutputOutput(ctx, null, {
        id: lOrderkey_0,
        line: lLinenumber_3,
        buyer: oCustkey_32,
        ordered: oOrderdate_34,
        mode: lShipmode_11,
        gross: lExtendedprice_5,
        remark: lComment_12,
      });
    }
  });
}

/** Starts at read(orders). */
export function stage1(task: StageTask): StageRun {
  const test2_0 = task.test(2, 0);
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  const table0 = task.table(0, codecs.exchange0Key, codecs.exchange0Value);
  const toOutputOutput = task.output("output");
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const oOrderkey_13 = fields.o_orderkey as codecs.OOrderkeyColumn13;
    const oCustkey_14 = fields.o_custkey as codecs.OCustkeyColumn14;
    const oOrderstatus_15 = fields.o_orderstatus as codecs.OOrderstatusColumn15;
    const oOrderdate_16 = fields.o_orderdate as codecs.OOrderdateColumn16;
    // where(o_orderstatus)
    if (!test2_0(oOrderstatus_15)) return;
    // join(l_orderkey)
    const joinKey = { lOrderkey_18: oOrderkey_13 };
    if (!table0.isLoaded) {
      if (table0.mayMatch(joinKey)) toExchange1(ctx, joinKey, { oCustkey_14, oOrderdate_16 });
      return;
    }
    for (let at = table0.first(joinKey); at !== 0; at = table0.next(at)) {
      const other = table0.row(at);
      const lOrderkey_19 = other.lOrderkey_0;
      const lLinenumber_22 = other.lLinenumber_3;
      const lExtendedprice_24 = other.lExtendedprice_5;
      const lShipmode_30 = other.lShipmode_11;
      const lComment_31 = other.lComment_12;
      toOutputOutput(ctx, null, {
        id: lOrderkey_19,
        line: lLinenumber_22,
        buyer: oCustkey_14,
        ordered: oOrderdate_16,
        mode: lShipmode_30,
        gross: lExtendedprice_24,
        remark: lComment_31,
      });
    }
  });
}

/** Starts at join(l_orderkey). */
export function stage2(task: StageTask): StageRun {
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toOutputOutput = task.output("output");
  return task.rows(codecs.exchange0Key, codecs.exchange0Value, (key, value, ctx) => {
    for (let at = table1.first(key); at !== 0; at = table1.next(at)) {
      const other = table1.row(at);
      const lOrderkey_19 = value.lOrderkey_0;
      const lLinenumber_22 = value.lLinenumber_3;
      const lExtendedprice_24 = value.lExtendedprice_5;
      const lShipmode_30 = value.lShipmode_11;
      const lComment_31 = value.lComment_12;
      const oCustkey_32 = other.oCustkey_14;
      const oOrderdate_34 = other.oOrderdate_16;
      toOutputOutput(ctx, null, {
        id: lOrderkey_19,
        line: lLinenumber_22,
        buyer: oCustkey_32,
        ordered: oOrderdate_34,
        mode: lShipmode_30,
        gross: lExtendedprice_24,
        remark: lComment_31,
      });
    }
  });
}

/** Starts at join(l_orderkey). */
export function stage3(task: StageTask): StageRun {
  const table0 = task.table(0, codecs.exchange0Key, codecs.exchange0Value);
  const toOutputOutput = task.output("output");
  return task.rows(codecs.exchange1Key, codecs.exchange1Value, (key, value, ctx) => {
    for (let at = table0.first(key); at !== 0; at = table0.next(at)) {
      const other = table0.row(at);
      const lOrderkey_19 = other.lOrderkey_0;
      const lLinenumber_22 = other.lLinenumber_3;
      const lExtendedprice_24 = other.lExtendedprice_5;
      const lShipmode_30 = other.lShipmode_11;
      const lComment_31 = other.lComment_12;
      const oCustkey_32 = value.oCustkey_14;
      const oOrderdate_34 = value.oOrderdate_16;
      toOutputOutput(ctx, null, {
        id: lOrderkey_19,
        line: lLinenumber_22,
        buyer: oCustkey_32,
        ordered: oOrderdate_34,
        mode: lShipmode_30,
        gross: lExtendedprice_24,
        remark: lComment_31,
      });
    }
  });
}
