import { BUILT_IN_COUNTER } from "../../dsl/counters.js";
import { count, duration, plural, shownPath, size, table } from "../base/index.js";
import {
  describeJoin,
  type EdgeReport,
  hasFlow,
  type RunSummary,
  reuseRows,
  type StageReport,
} from "../ledger/index.js";

const SAMPLE_COUNTERS = ["MAP_INPUT_RECORDS", "BAD_RECORDS"];
const FLOW_HEADINGS = ["  STAGE", "TASKS", "TIME", "FROM", "ROWS", "SIZE", "OPERATORS"];
/** In a longer pipeline, the stages of its flows would bury the steps. */
const MAX_DETAILED_STEPS = 8;

/** The closing summary of a run that has succeeded. */
export function summaryLines(summary: RunSummary): string[] {
  const stages = summary.steps ? "" : describeTasks(summary.stages);
  const outputs = summary.outputs.map(
    ({ name, path, files, bytes, records }) =>
      `${name === "output" ? "Output" : `Output ${name}`}: ${shownPath(path)} (${plural(records, "record")}, ${plural(files, "file")}, ${size(bytes)})`,
  );
  return [
    `${summary.job} succeeded in ${duration(summary.seconds)}${stages && `: ${stages}`}`,
    ...(summary.steps
      ? stepLines(summary)
      : [...((summary.sample ?? summary.tables) ? [] : flowLines(summary.stages)), ...counterLines(summary)]),
    ...reuseLines(summary),
    ...outputs,
    ...summary.notes.map((note) => `Note: ${note}`),
  ];
}

function reuseLines(summary: RunSummary): string[] {
  const rows = reuseRows(summary).map(([name, text]) => [`  ${name}`, text]);
  return rows.length > 0 ? ["Reuse:", ...table(rows)] : [];
}

function describeTasks(stages: readonly StageReport[]): string {
  if (!hasFlow(stages)) return stages.map(({ name, tasks }) => plural(tasks, `${name} task`)).join(", ");
  const tasks = stages.reduce((total, stage) => total + stage.tasks, 0);
  return `${plural(stages.length, "stage")}, ${plural(tasks, "task")}`;
}

/** A flow's graph as a table: each stage that has started, with a row for each edge into it, and its joins. */
export function flowLines(stages: readonly StageReport[]): string[] {
  const rows = stages.flatMap(({ flow, waiting, tasks, startedAt, endedAt }) => {
    if (!flow || waiting) return [];
    const time = startedAt && endedAt ? duration((endedAt - startedAt) / 1000) : "";
    const texts = [flow.label, ...flow.joins.map((join) => `  ${describeJoin(join)}`)];
    return Array.from({ length: Math.max(texts.length, flow.from.length) }, (_, row) => [
      ...(row === 0 ? [`  ${flow.id}`, count(tasks), time] : ["", "", ""]),
      ...(row < flow.from.length ? edgeCells(flow.from[row]) : ["", "", ""]),
      texts[row] ?? "",
    ]);
  });
  return rows.length > 0 ? table([FLOW_HEADINGS, ...rows], [1, 2, 4, 5]) : [];
}

function edgeCells({ stage = "input", use, records, bytes }: EdgeReport): string[] {
  return [use === "rows" ? stage : `${stage} (${use})`, count(records), size(bytes)];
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
  const graphs = steps.length > MAX_DETAILED_STEPS ? [] : steps.map(({ stages }) => flowLines(stages));
  return table(rows, [2]).flatMap((line, at) => [line, ...(graphs[at] ?? []).map((row) => `  ${row}`)]);
}

/**
 * Built-in counters that are 0 are left out, and so are those that would push a printed result off the screen, and
 * those that say little when summed over a flow's stages.
 */
export function counterLines({ counters, sample, tables, stages }: RunSummary): string[] {
  const only = (sample ?? tables) ? SAMPLE_COUNTERS : hasFlow(stages) ? ["BAD_RECORDS"] : undefined;
  const telling = Object.entries(counters).filter(
    ([name, value]) => !BUILT_IN_COUNTER.test(name) || (value !== 0 && (only?.includes(name) ?? true)),
  );
  return table(
    telling.map(([name, value]) => [`  ${name}`, count(value)]),
    [1],
  );
}
