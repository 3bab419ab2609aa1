import type { RunSummary } from "../run/report.js";
import { count, duration, plural, shown, size, table } from "./text.js";

/** The closing summary of a run that has succeeded. */
export function summaryLines(summary: RunSummary): string[] {
  const stages = summary.steps ? "" : summary.stages.map(({ name, tasks }) => plural(tasks, `${name} task`)).join(", ");
  const outputs = summary.outputs.map(
    ({ name, path, files, bytes, records }) =>
      `${name === "output" ? "Output" : `Output ${name}`}: ${shown(path)} (${plural(records, "record")}, ${plural(files, "file")}, ${size(bytes)})`,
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
    const own = Object.entries(counters).filter(([counter]) => counter !== counter.toUpperCase());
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

/** Built-in counters that are 0 are left out. */
export function counterLines({ counters }: RunSummary): string[] {
  const telling = Object.entries(counters).filter(([name, value]) => value !== 0 || name !== name.toUpperCase());
  return table(
    telling.map(([name, value]) => [`  ${name}`, count(value)]),
    [1],
  );
}
