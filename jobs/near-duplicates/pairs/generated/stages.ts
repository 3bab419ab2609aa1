// Generated from flow.ts (9cc20453a53e551f). Do not edit; run `millrace generate`.
import {
  compareValues,
  functionOfFlow,
  present,
  type StageContext,
  type StageRun,
  type StageTask,
} from "millrace/codec";
import * as codecs from "./codecs.js";
import job from "./declaration.js";

const call0 = functionOfFlow(job, 0);
const call1 = functionOfFlow(job, 1);
const call2 = functionOfFlow(job, 2);

export function merge4(a: ReturnType<typeof codecs.exchange4Value.read>, b: ReturnType<typeof codecs.exchange4Value.read>): ReturnType<typeof codecs.exchange4Value.read> {
  return {
    group_12: a.group_12 === null || (b.group_12 !== null && compareValues(b.group_12, a.group_12) < 0) ? b.group_12 : a.group_12,
  };
}

/** Starts at read(input). */
export function stage0(task: StageTask): StageRun {
  const function0 = task.function(0);
  const function1 = task.function(1);
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const function2 = task.function(2);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  return task.records((_key, value, ctx) => {
    const fields = value as Readonly<Record<string, unknown>>;
    const id_0 = fields.id as codecs.IdColumn0;
    const text_1 = fields.text as codecs.TextColumn1;
    // extend(own)
    let made: ReturnType<typeof codecs.result0>;
    try {
      made = codecs.result0(function0.returned(call0({ text: text_1 }, function0.context(ctx))));
    } catch (error) {
      function0.failed(error, ctx);
      return;
    }
    // explode(band)
    let items: Iterable<ReturnType<typeof codecs.result1>>;
    try {
      items = function1.items(function1.returned(call1({ own: made }, function1.context(ctx))), codecs.result1);
    } catch (error) {
      function1.failed(error, ctx);
      return;
    }
    for (const made2 of items) {
      // groupBy(band).top(1)
      toExchange0(ctx, { band: made2, id: id_0 }, { own: made });
      branch2: {
        // join(band)
        const joinKey = { band: made2 };
        if (!table2.isLoaded) {
          if (table2.mayMatch(joinKey)) toExchange1(ctx, joinKey, { id: id_0, own: made });
          break branch2;
        }
        for (let at = table2.first(joinKey); at !== 0; at = table2.next(at)) {
          const other = table2.row(at);
          const other_8 = other.id;
          const theirs_9 = other.own;
          // filter
          try {
            if (!(function2.returned(call2({ id: id_0, own: made, other: other_8, theirs: theirs_9 }, function2.context(ctx))))) continue;
          } catch (error) {
            function2.failed(error, ctx);
            continue;
          }
          // distinct()
          toExchange3(ctx, { id: id_0, other: other_8 }, {});
        }
      }
    }
  });
}

/** Starts at groupBy(band).top(1). */
export function stage1(task: StageTask): StageRun {
  const toExchange2 = task.exchange(2, codecs.exchange2Key, codecs.exchange2Value);
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const function2 = task.function(2);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  return task.groups(codecs.exchange0Key, codecs.exchange0Value, (_group, values, ctx) => {
    let left = task.count;
    for (const [key, value] of values.entries()) {
      if (left-- === 0) break;
      const band_3 = key.band;
      const id_0 = key.id;
      const own_2 = value.own;
      // join(band)
      const joinKey = { band: band_3 };
      if (!table1.isLoaded) {
        if (table1.mayMatch(joinKey)) toExchange2(ctx, joinKey, { id: id_0, own: own_2 });
        continue;
      }
      for (let at = table1.first(joinKey); at !== 0; at = table1.next(at)) {
        const other = table1.row(at);
        const id_5 = other.id;
        const own_6 = other.own;
        // filter
        try {
          if (!(function2.returned(call2({ id: id_5, own: own_6, other: id_0, theirs: own_2 }, function2.context(ctx))))) continue;
        } catch (error) {
          function2.failed(error, ctx);
          continue;
        }
        // distinct()
        toExchange3(ctx, { id: id_5, other: id_0 }, {});
      }
    }
  });
}

/** Starts at join(band). */
export function stage2(task: StageTask): StageRun {
  const table2 = task.table(2, codecs.exchange2Key, codecs.exchange2Value);
  const function2 = task.function(2);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  return task.rows(codecs.exchange1Key, codecs.exchange1Value, (key, value, ctx) => {
    for (let at = table2.first(key); at !== 0; at = table2.next(at)) {
      const other = table2.row(at);
      const id_5 = value.id;
      const own_6 = value.own;
      const other_8 = other.id;
      const theirs_9 = other.own;
      // filter
      try {
        if (!(function2.returned(call2({ id: id_5, own: own_6, other: other_8, theirs: theirs_9 }, function2.context(ctx))))) continue;
      } catch (error) {
        function2.failed(error, ctx);
        continue;
      }
      // distinct()
      toExchange3(ctx, { id: id_5, other: other_8 }, {});
    }
  });
}

/** Starts at join(band). */
export function stage3(task: StageTask): StageRun {
  const table1 = task.table(1, codecs.exchange1Key, codecs.exchange1Value);
  const function2 = task.function(2);
  const toExchange3 = task.exchange(3, codecs.exchange3Key, codecs.exchange3Value);
  return task.rows(codecs.exchange2Key, codecs.exchange2Value, (key, value, ctx) => {
    for (let at = table1.first(key); at !== 0; at = table1.next(at)) {
      const other = table1.row(at);
      const id_5 = other.id;
      const own_6 = other.own;
      const other_8 = value.id;
      const theirs_9 = value.own;
      // filter
      try {
        if (!(function2.returned(call2({ id: id_5, own: own_6, other: other_8, theirs: theirs_9 }, function2.context(ctx))))) continue;
      } catch (error) {
        function2.failed(error, ctx);
        continue;
      }
      // distinct()
      toExchange3(ctx, { id: id_5, other: other_8 }, {});
    }
  });
}

/** Starts at distinct(). */
export function stage4(task: StageTask): StageRun {
  const toExchange4 = task.exchange(4, codecs.exchange4Key, codecs.exchange4Value);
  const toOutputLinks = task.output("links");
  const after7 = (ctx: StageContext, id_10: codecs.IdColumn10, other_11: codecs.OtherColumn11) => {
    // groupBy(id).aggregate
    toExchange4(ctx, { id: id_10 }, { group_12: id_10 });
    toOutputLinks(ctx, null, { id: id_10, other: other_11 });
  };
  return task.groups(codecs.exchange3Key, codecs.exchange3Value, (_group, values, ctx) => {
    let left = task.count;
    for (const [key, _value] of values.entries()) {
      if (left-- === 0) break;
      const id_5 = key.id;
      const other_8 = key.other;
      after7(ctx, id_5, other_8);
      after7(ctx, other_8, id_5);
    }
  });
}

/** Starts at groupBy(id).aggregate. */
export function stage5(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange4Key, codecs.exchange4Value, (group, values, ctx) => {
    let state: ReturnType<typeof merge4> = { group_12: null };
    for (const value of values) state = merge4(state, value);
    const id_10 = group.id;
    const group_12 = present(state.group_12);
    toOutputOutput(ctx, null, { id: id_10, group: group_12 });
  });
}
