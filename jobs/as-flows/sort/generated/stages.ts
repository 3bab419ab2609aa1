// Generated from flow.ts (46e5450fe14d866c). Do not edit; run `millrace generate`.
import type { StageRun, StageTask } from "millrace/codec";
import * as codecs from "./codecs.js";

/** Starts at read(input). */
export function stage0(task: StageTask): StageRun {
  const toExchange0 = task.exchange(0, codecs.exchange0Key, codecs.exchange0Value);
  return task.records((key, value, ctx) => {
    const key_0 = key as codecs.KeyColumn0;
    const value_1 = value as codecs.ValueColumn1;
    // sortBy(key)
    toExchange0(ctx, { key: key_0 }, { value: value_1 });
  });
}

/** Starts at sortBy(key). */
export function stage1(task: StageTask): StageRun {
  const toExchange1 = task.exchange(1, codecs.exchange1Key, codecs.exchange1Value);
  return task.rows(codecs.exchange0Key, codecs.exchange0Value, (key, value, ctx) => {
    toExchange1(ctx, key, value);
  });
}

/** Starts at sortBy(key). */
export function stage2(task: StageTask): StageRun {
  const toOutputOutput = task.output("output");
  return task.groups(codecs.exchange1Key, codecs.exchange1Value, (_group, values, ctx) => {
    for (const [key, value] of values.entries()) {
      const key_0 = key.key;
      const value_1 = value.value;
      toOutputOutput(ctx, null, { key: key_0, value: value_1 });
    }
  });
}
