import { BUILT_IN_COUNTER } from "../../dsl/counters.js";
import { count, duration, plural, shownPath, size, table } from "../base/index.js";
import type { RunSummary } from "../ledger/index.js";

const SAMPLE_COUNTERS = ["MAP_INPUT_RECORDS", "BAD_RECORDS"];

/** The closing summary of a run that has succeeded. */
export function summaryLines(summary: RunSummary): string[] {
  const stages = summary.steps ? "" : summary.stages.map(({ name, tasks }) => plural(tasks, `${name} task`)).join(", ");
  const outputs = summary.outputs.map(
    ({ name, path, files, bytes, records }) =>
      `${name === "output" ? "Output" : `Output ${name}`}: ${shownPath(path)} (${plural(records, "record")}, ${plural(files, "file")}, ${size(bytes)})`,
  );
  return [
    `${summary.job} succeeded in ${duration(summary.seconds)}${stages && `: ${stages}`}`,
    ...(summary.steps ? stepLines(summary) : counterLines(summary)),
    ...outputs,
    ...summary.notes.map((note) => `Note: ${note}`),
  ];
}

/** Each step of a pipeline, with its job's own counters. */
export function stepLines({ steps = [] }: RunSummary): string[] {
  const rows = steps.map(({ name, state, seconds, counters }) => {
    const own = Object.entries(counters).filter(
      ([counter]) => !BUILT_IN_COUNTER.test(counter) || counter.startsWith("outputs."),
    );
    const read = `${plural(counters.MAP_INPUT_RECORDS ?? 0, "record")} read`;
    return [
      `  ${name}`,
      state,
      duration(seconds),
      [read, ...own.map(([counter, n]) => `${counter} ${count(n)}`)].join(", "),
    ];
  });
  return table(rows, [2]);
}

/** Built-in counters that are 0 are left out, and so are those that would push a printed result off the screen. */
export function counterLines({ counters, sample, tables }: RunSummary): string[] {
  const isBrief = Boolean(sample ?? tables);
  const telling = Object.entries(counters).filter(
    ([name, value]) => !BUILT_IN_COUNTER.test(name) || (value !== 0 && (!isBrief || SAMPLE_COUNTERS.includes(name))),
  );
  return table(
    telling.map(([name, value]) => [`  ${name}`, count(value)]),
    [1],
  );
}
