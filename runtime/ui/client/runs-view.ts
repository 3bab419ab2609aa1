import { count, duration, plural } from "../../base/display-text.js";
import { describeStagesDone, hasFlow } from "../../ledger/flow-text.js";
import { isActive } from "../../ledger/report.js";
import type { RunList, RunRow, StateFilter, StepRow } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { request } from "./requests.js";
import { linkWith, runLink, stepLink, type View } from "./route.js";
import { badge, empty, meter, notice, pager, searchBox, tab, table, tally, when } from "./widgets.js";

const COLUMNS = ["Job", "State", "Progress", "Started", ">Time"];
const FILTERS: readonly [StateFilter, string][] = [
  ["all", "All"],
  ["active", "Active"],
  ["succeeded", "Succeeded"],
  ["stopped", "Failed or stopped"],
];

export async function runsView(query: URLSearchParams): Promise<View> {
  const list = await request<RunList>("runs", query);
  const chosen = query.get("state") ?? "all";
  const filters = FILTERS.map(([state, label]) =>
    tab([label, tally(list.counts[state])], linkWith({ state }), state === chosen),
  );
  const nothing =
    query.has("search") || list.counts.all > 0
      ? empty("No run matches.")
      : empty("There are no runs yet. Start one with ", h("code", "millrace run"), ", and it appears here.");
  const content = [
    h("div.heading", h("div", h("h1", "Runs"), h("p.muted", `In ${list.workDirs.join(", ")}`))),
    h("div.toolbar.ruled", h("nav.tabs", filters), searchBox("search", "Find a job or a run")),
    h("section.card", list.total === 0 ? nothing : runTable(list.items), pager(list)),
    list.problems.map((problem) => notice("bad", problem)),
  ];
  return { title: "Runs", content, live: list.counts.active > 0 };
}

function runTable(runs: readonly RunRow[]): Child {
  const rows = runs.map((run) => {
    const { key, steps = [], stepCount } = run;
    const link = (text: string): Child => element("a", { href: runLink(key) }, text);
    const progress = run.steps ? h("span.muted", plural(stepCount, "step")) : progressOf(run);
    const earlier = element(
      "td",
      { attributes: { colspan: "7" } },
      link(plural(stepCount - steps.length, "earlier step")),
    );
    return [
      h("tr", cells(link(run.runId), run, progress), h("td.muted", run.fleet ? "fleet" : "local")),
      stepCount > steps.length && h("tr.step", earlier),
      steps.map((step) => h("tr.step", stepCells(key, step), h("td"))),
    ];
  });
  return table(["Run", ...COLUMNS, "Where"], rows);
}

export function stepTable(key: string, steps: readonly StepRow[]): Child {
  return table(
    ["Step", ...COLUMNS],
    steps.map((step) => h("tr", stepCells(key, step))),
  );
}

function stepCells(key: string, step: StepRow): Child {
  return cells(element("a", { href: stepLink(key, step.name) }, step.name), step, progressOf(step));
}

function cells(link: Child, { job, state, submittedAt, seconds }: RunRow | StepRow, progress: Child): Child {
  return [
    h("td", link),
    h("td", job),
    h("td", badge(state)),
    h("td", progress),
    h("td.muted.whole", when(submittedAt)),
    h("td.number", duration(seconds)),
  ];
}

function progressOf({ state, stages }: RunRow | StepRow): Child {
  const total = (field: "done" | "tasks"): number => stages.reduce((sum, stage) => sum + stage[field], 0);
  const meters = stages.map(({ name, flow, fraction, done, tasks }) =>
    meter(fraction, isActive(state) ? name : state, `${flow?.label ?? name} ${done}/${tasks}`),
  );
  const done = hasFlow(stages) ? describeStagesDone(stages) : `${count(total("done"))}/${count(total("tasks"))}`;
  return h("div.meters", h("div", meters), h("span.muted", done));
}
