// Generated from flow.ts (4af8cb84637f5089). Do not edit; run `millrace generate`.
import { functionOfFlow, type StageRun, type StageTask } from "millrace/codec";
import * as codecs from "./codecs.js";
import job from "./declaration.js";

const call0 = functionOfFlow(job, 0);

export function merge2(a: ReturnType<typeof codecs.exchange2Value.read>, b: ReturnType<typeof codecs.exchange2Value.read>): ReturnType<typeof codecs.exchange2Value.read> {
  return { placed_16: a.placed_16 + b.placed_16 };
}

export function add2(slots: Float64Array, at: number, more: Float64Array, from: number): void {
  const placed_16 = (slots[at + 0] as number) + (more[from + 0] as number);
  slots[at + 0] = placed_16;
}

export function merge3(a: ReturnType<typeof codecs.exchange3Value.read>, b: ReturnType<typeof codecs.exchange3Value.read>): ReturnType<typeof codecs.exchange3Value.read> {
  return { buyers_17: a.buyers_17 + b.buyers_17 };
}

export function add3(slots: Float64Array, at: number, more: Float64Array, from: number): void {
  const buyers_17 = (slots[at + 0] as number) + (more[from + 0] as number);
  slots[at + 0] = buyers_17;
}

/** Starts at read(customer). */
export function stage0(task: StageTask): StageRun {
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  const partials2 = task.partials(2);
  task.batches([codecs.stage0Field0], (batch, ctx) => {
    const column0 = batch.columns[0] as ArrayLike<unknown>;
    for (let row = batch.row, end = batch.end; row < end; row++) {
      batch.row = row;
      const cCustkey_02 = column0[row] as codecs.CCustkeyColumn0;
      // left join(c_custkey)
      const joinKey2 = { c_custkey: cCustkey_02 };
      if (!table1.isLoaded) {
        if (table1.mayMatch(joinKey2)) toExchange0(ctx, joinKey2, { c_custkey: cCustkey_02 });
        continue;
      }
      for (let at2 = table1.first(joinKey2, cCustkey_02); at2 !== 0; at2 = table1.next(at2)) {
        const other2 = at2 < 0 ? null : table1.row(at2);
        const oOrderkey_122 = other2 === null ? null : other2.o_orderkey;
        // groupBy(c_custkey).aggregate
        codecs.exchange2Key.write(partials2.begin(), { c_custkey: cCustkey_02 });
        const numbers = partials2.numbers, at3 = 1 * partials2.count;
        numbers[at3 + 0] = oOrderkey_122 != null ? 1 : 0; // placed_16
        partials2.end();
      }
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const cCustkey_0 = fields.c_custkey as codecs.CCustkeyColumn0;
    // left join(c_custkey)
    const joinKey = { c_custkey: cCustkey_0 };
    if (!table1.isLoaded) {
      if (table1.mayMatch(joinKey)) toExchange0(ctx, joinKey, { c_custkey: cCustkey_0 });
      return;
    }
    for (let at = table1.first(joinKey, cCustkey_0); at !== 0; at = table1.next(at)) {
      const other = at < 0 ? null : table1.row(at);
      const oOrderkey_12 = other === null ? null : other.o_orderkey;
      // groupBy(c_custkey).aggregate
      toExchange2(ctx, { c_custkey: cCustkey_0 }, { placed_16: oOrderkey_12 != null ? 1 : 0 });
    }
  });
}

/** Starts at read(orders). */
export function stage1(task: StageTask): StageRun {
  const function0 = task.function(0);
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  task.batches([codecs.stage1Field0, codecs.stage1Field1, codecs.stage1Field2], (batch, ctx) => {
    const column0 = batch.columns[0] as ArrayLike<unknown>;
    const column1 = batch.columns[1] as ArrayLike<unknown>;
    const column2 = batch.columns[2] as ArrayLike<unknown>;
    for (let row = batch.row, end = batch.end; row < end; row++) {
      batch.row = row;
      const oOrderkey_32 = column0[row] as codecs.OOrderkeyColumn3;
      const oCustkey_42 = column1[row] as codecs.OCustkeyColumn4;
      const oComment_72 = column2[row] as codecs.OCommentColumn7;
      // filter
      try {
        if (!(function0.returned(call0({ o_comment: oComment_72 }, function0.context(ctx))))) continue;
      } catch (error) {
        function0.failed(error, ctx);
        continue;
      }
      // left join(c_custkey)
      const joinKey2 = { c_custkey: oCustkey_42 };
      toExchange1(ctx, joinKey2, { o_orderkey: oOrderkey_32 });
    }
  });
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const oOrderkey_3 = fields.o_orderkey as codecs.OOrderkeyColumn3;
    const oCustkey_4 = fields.o_custkey as codecs.OCustkeyColumn4;
    const oComment_7 = fields.o_comment as codecs.OCommentColumn7;
    // filter
    try {
      if (!(function0.returned(call0({ o_comment: oComment_7 }, function0.context(ctx))))) return;
    } catch (error) {
      function0.failed(error, ctx);
      return;
    }
    // left join(c_custkey)
    const joinKey = { c_custkey: oCustkey_4 };
    toExchange1(ctx, joinKey, { o_orderkey: oOrderkey_3 });
  });
}

/** Starts at left join(c_custkey). */
export function stage2(task: StageTask): StageRun {
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  return task.rows(codecs.exchange0Key, codecs.exchange0Value, (key, value, ctx) => {
    for (let at = table1.first(key); at !== 0; at = table1.next(at)) {
      const other = at < 0 ? null : table1.row(at);
      const cCustkey_9 = value.c_custkey;
      const oOrderkey_12 = other === null ? null : other.o_orderkey;
      // groupBy(c_custkey).aggregate
      toExchange2(ctx, { c_custkey: cCustkey_9 }, { placed_16: oOrderkey_12 != null ? 1 : 0 });
    }
  });
}

/** Starts at left join(c_custkey). */
export function stage3(task: StageTask): StageRun {
  const table0 = task.table(0, codecs.exchange0Key, codecs.exchange0Value);
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  return task.rows(codecs.exchange1Key, codecs.exchange1Value, (key, value, ctx) => {
    for (let at = table0.first(key); at !== 0; at = table0.next(at)) {
      const other = table0.row(at);
      const cCustkey_9 = other.c_custkey;
      const oOrderkey_12 = value.o_orderkey;
      // groupBy(c_custkey).aggregate
      toExchange2(ctx, { c_custkey: cCustkey_9 }, { placed_16: oOrderkey_12 != null ? 1 : 0 });
    }
  });
}

/** Starts at groupBy(c_custkey).aggregate. */
export function stage4(task: StageTask): StageRun {
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  return task.groups(codecs.exchange2Key, codecs.exchange2Value, (_group, values, ctx) => {
    let state: ReturnType<typeof merge2> = { placed_16: 0 };
    for (const value of values) state = merge2(state, value);
    const placed_16 = state.placed_16;
    // groupBy(placed).aggregate
    toExchange3(ctx, { placed: placed_16 }, { buyers_17: 1 });
  });
}

/** Starts at groupBy(placed).aggregate. */
export function stage5(task: StageTask): StageRun {
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  return task.groups(codecs.exchange3Key, codecs.exchange3Value, (group, values, ctx) => {
    let state: ReturnType<typeof merge3> = { buyers_17: 0 };
    for (const value of values) state = merge3(state, value);
    const placed_16 = group.placed;
    const buyers_17 = state.buyers_17;
    // sortBy(placed)
    toExchange4(ctx, { placed: placed_16 }, { buyers: buyers_17 });
  });
}

/** Starts at sortBy(placed). */
export function stage6(task: StageTask): StageRun {
  const toExchange5 = task.exchange(5, codecs.exchange5Key, codecs.exchange5Value);
  return task.rows(codecs.exchange4Key, codecs.exchange4Value, (key, value, ctx) => {
    toExchange5(ctx, key, value);
  });
}

/** Starts at sortBy(placed). */
export function stage7(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange5Key, codecs.exchange5Value, (_group, values, ctx) => {
    for (const [key, value] of values.entries()) {
      const placed_16 = key.placed;
      const buyers_17 = value.buyers;
      toOutputOutput(ctx, null, { placed: placed_16, buyers: buyers_17 });
    }
  });
}
