import { count, percent, plural, size } from "../../base/display-text.js";
import { hasFlow } from "../../ledger/flow-text.js";
import { isActive, type StageReport } from "../../ledger/report.js";
import { reuseRows } from "../../ledger/reuse-text.js";
import type { RunDetail, StepRow } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { failureCard } from "./failures.js";
import { flowGraph } from "./flow-graph.js";
import { hotKeysCard, partitionsCard } from "./partitions.js";
import { logsLink } from "./route.js";
import { stepTable } from "./runs-view.js";
import { timelineCard } from "./timeline.js";
import { card, empty, meter, notice, stageTime, table, tasksDone } from "./widgets.js";

const SHOWN_RUNNING = 20;
const SHOWN_INPUTS = 10;

export function overview(run: RunDetail): Child {
  const { failure, notes, stages, steps } = run;
  const reduced = run.partitions.length > 0;
  return [
    h(
      "div.stack",
      failure && failureCard(run, failure, "Why it stopped"),
      notes.map((note) => notice("note", note)),
    ),
    steps
      ? stepsCard(run.key, steps)
      : hasFlow(stages)
        ? flowGraph(run)
        : h(
            "div.columns",
            stages.map((stage) => stageCard(run, stage)),
          ),
    reuseCard(run),
    timelineCard(run),
    reduced && h("div.columns", partitionsCard(run), hotKeysCard(run)),
    h("div.columns.ragged", countersCard(run), h("div.stack", runningCard(run), !run.step && placesCard(run))),
  ];
}

function stepsCard(key: string, steps: readonly StepRow[]): Child {
  const list = steps.length > 0 ? h("div.steps", stepTable(key, steps)) : empty("No step has started.");
  return card("Steps", "each has its own counters, partitions and hot keys", list);
}

function reuseCard(run: RunDetail): Child {
  const rows = reuseRows(run).map(([name, text]) => h("tr", h("td.whole", name), h("td.fills", text)));
  return rows.length > 0 && card("Reuse", "of earlier work, and why the rest ran", table([], rows));
}

function stageCard(run: RunDetail, stage: StageReport): Child {
  const { name, fraction } = stage;
  return h(
    "section.card.stage",
    h("div.spread", h("h2", name), h("strong", percent(fraction))),
    meter(fraction, name, name),
    h("div.spread.muted", h("span", tasksDone(stage)), h("span", stageTime(run, stage))),
  );
}

/** The job's own come first. Built-in counters that are 0 are left out, and a flow's graph takes their place. */
function countersCard({ counters, stages, steps }: RunDetail): Child {
  const isBuiltIn = (name: string): boolean => name === name.toUpperCase();
  const hasGraph = !steps && hasFlow(stages);
  const rows = Object.entries(counters)
    .filter(([name, value]) => !isBuiltIn(name) || (value !== 0 && (!hasGraph || name === "BAD_RECORDS")))
    .sort(([a], [b]) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)))
    .map(([name, value]) =>
      h(
        "tr",
        h(isBuiltIn(name) ? "td.code.whole.muted" : "td.code.whole", name),
        h("td.number.muted.optional", isBuiltIn(name) && name.includes("BYTES") && size(value)),
        h("td.number", count(value)),
      ),
    );
  if (hasGraph && rows.length === 0) return undefined;
  return card("Counters", "of finished tasks", rows.length > 0 ? table([], rows) : empty("Nothing has been counted."));
}

function runningCard({ key, attempts, state }: RunDetail): Child {
  const running = attempts.filter((attempt) => attempt.state === "running").sort((a, b) => a.startedAt - b.startedAt);
  if (running.length === 0 || !isActive(state)) return undefined;
  const rows = running
    .slice(0, SHOWN_RUNNING)
    .map(({ task, worker, fraction = 0, status }) =>
      h(
        "tr",
        h("td.whole", element("a", { href: logsLink(key, task) }, task)),
        h("td.muted", worker),
        h("td", status),
        h("td.number", percent(fraction)),
      ),
    );
  return card("Running now", "the longest first", table([], rows));
}

function placesCard({ inputs, outputs, workDir }: RunDetail): Child {
  const row = (label: string, ...value: Child[]): Child => h("tr", h("td.muted.whole", label), h("td.fills", value));
  const rows = [
    inputs.slice(0, SHOWN_INPUTS).map((path) => row("Input", h("code", path))),
    inputs.length > SHOWN_INPUTS && row("", `and ${count(inputs.length - SHOWN_INPUTS)} more`),
    outputs.map(({ name, path, records, files, bytes }) =>
      row(
        name === "output" ? "Output" : `Output ${name}`,
        h("code", path),
        h("p.muted", `${plural(records, "record")}, ${plural(files, "file")}, ${size(bytes)}`),
      ),
    ),
    row("Work directory", h("code", workDir)),
  ];
  return card("Locations", undefined, table([], rows));
}
