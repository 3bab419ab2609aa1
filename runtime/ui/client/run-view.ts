/** One run: its heading, and one of its tabs. */
import { duration } from "../../base/display-text.js";
import { isActive } from "../../ledger/report.js";
import type { LogPage, RejectedList, RunDetail } from "../api.js";
import { cancelControl, cancelProblem } from "./cancel.js";
import { type Child, element, h } from "./dom.js";
import { failuresTab } from "./failures.js";
import { overview } from "./overview.js";
import { logsTab, rejectedTab } from "./records.js";
import { request } from "./requests.js";
import { logsLink, runLink, stepLink, type View } from "./route.js";
import { badge, tab, tally, when } from "./widgets.js";

export async function runView(key: string, tabName = "", query: URLSearchParams): Promise<View> {
  const path = `runs/${encodeURIComponent(key)}`;
  const run = await request<RunDetail>(path, query);
  const body = async (): Promise<Child> => {
    if (tabName === "logs") return logsTab(await request<LogPage>(`${path}/logs`, query));
    if (tabName === "rejected") return rejectedTab(await request<RejectedList>(`${path}/rejected`));
    return tabName === "failures" ? failuresTab(run) : overview(run);
  };
  const link = (name: string, label: string, total = 0): Child =>
    tab([label, total > 0 && tally(total)], runLink(run.key, name), name === tabName);
  const tabs = [
    link("", "Overview"),
    link("failures", "Failed attempts", run.failures.length),
    link("rejected", "Rejected records", run.counters.BAD_RECORDS),
    link("logs", "Logs"),
  ];
  const stepTabs = run.step && [
    tab("Overview", stepLink(run.key, run.step.name), true),
    tab("Logs", logsLink(run.key, run.step.prefix), false),
  ];
  const menu = h("div.toolbar.ruled", h("nav.tabs", stepTabs ?? tabs));
  const content = [heading(run), cancelProblem(run), menu, await body()];
  return { title: `${run.runId}: ${run.state}`, content, live: isActive(run.state) };
}

function heading(run: RunDetail): Child {
  const facts = [
    run.step ? [`${run.job}, as a step of `, element("a", { href: runLink(run.key) }, run.runId)] : run.runId,
    run.fleet ? "on the fleet" : "local",
    when(run.submittedAt),
    duration(run.seconds),
  ];
  const title = h("div.title", h("h1", run.step?.name ?? run.job), badge(run.state));
  return h(
    "div.heading",
    h(
      "div",
      title,
      h(
        "p.facts.muted",
        facts.map((fact) => h("span", fact)),
      ),
    ),
    cancelControl(run),
  );
}
