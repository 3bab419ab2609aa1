import { count, duration, plural } from "../../cli/text.js";
import { isActive } from "../../run/report.js";
import type { RunList, RunRow, StateFilter } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { request } from "./requests.js";
import { linkWith, runLink, type View } from "./route.js";
import { badge, empty, meter, notice, pager, searchBox, tab, table, tally, when } from "./widgets.js";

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

export function runTable(runs: readonly RunRow[]): Child {
  const rows = runs.map((run) => {
    const hidden = run.stepCount - run.steps.length;
    const more = element("a", { href: runLink(run.key) }, plural(hidden, "earlier step"));
    return [
      row(run, "tr"),
      hidden > 0 && h("tr.step", element("td", { attributes: { colspan: "7" } }, more)),
      run.steps.map((step) => row(step, "tr.step")),
    ];
  });
  return table(["Run", "Job", "State", "Progress", "Where", "Submitted", ">Time"], rows);
}

function row(run: RunRow, selector: string): Child {
  const { key, runId, job, state, stages, stepCount } = run;
  const total = (field: "done" | "tasks"): number => stages.reduce((sum, stage) => sum + stage[field], 0);
  const tone = (stage: string): string => (isActive(state) ? stage : state);
  const meters = stages.map(({ name, fraction, done, tasks }) =>
    meter(fraction, tone(name), `${name} ${done}/${tasks}`),
  );
  const progress =
    stepCount > 0 || stages.length === 0
      ? h("span.muted", plural(stepCount, "step"))
      : h("div.meters", h("div", meters), h("span.muted", `${count(total("done"))}/${count(total("tasks"))}`));
  return h(
    selector,
    h("td", element("a", { href: runLink(key) }, runId)),
    h("td", job),
    h("td", badge(state)),
    h("td", progress),
    h("td.muted", run.fleet ? "fleet" : "local"),
    h("td.muted.whole", when(run.submittedAt)),
    h("td.number", duration(run.seconds)),
  );
}
