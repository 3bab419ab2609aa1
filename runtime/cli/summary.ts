import type { RunSummary } from "../run/report.js";
import { count, duration, plural, shown, size, table } from "./text.js";

/** The closing summary of a run that has succeeded. */
export function summaryLines(summary: RunSummary): string[] {
  const stages = summary.stages.map(({ name, tasks }) => plural(tasks, `${name} task`)).join(", ");
  const outputs = summary.outputs.map(
    ({ name, path, files, bytes, records }) =>
      `${name === "output" ? "Output" : `Output ${name}`}: ${shown(path)} (${plural(records, "record")}, ${plural(files, "file")}, ${size(bytes)})`,
  );
  return [
    `${summary.job} succeeded in ${duration(summary.seconds)}${stages && `: ${stages}`}`,
    ...counterLines(summary),
    ...outputs,
    ...summary.notes.map((note) => `Note: ${note}`),
  ];
}

/** Built-in counters that are 0 are left out. */
export function counterLines({ counters }: RunSummary): string[] {
  const telling = Object.entries(counters).filter(([name, value]) => value !== 0 || name !== name.toUpperCase());
  return table(
    telling.map(([name, value]) => [`  ${name}`, count(value)]),
    [1],
  );
}
