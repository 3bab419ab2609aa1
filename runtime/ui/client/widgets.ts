/** The pieces that several views use. */
import { count, duration, plural } from "../../base/display-text.js";
import type { RunState, StageReport } from "../../ledger/report.js";
import type { Page, RunDetail } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { currentRoute, linkWith } from "./route.js";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function when(time: number): string {
  return DATE.format(time);
}

/** For a style. */
export function share(part: number, whole: number): string {
  return `${((100 * part) / (whole || 1)).toFixed(3)}%`;
}

export function tasksDone({ done, tasks, running }: StageReport): string {
  return `${count(done)} of ${plural(tasks, "task")} done${running > 0 ? `, ${count(running)} running` : ""}`;
}

export function stageTime({ submittedAt, seconds }: RunDetail, stage: StageReport): string | undefined {
  const { startedAt, endedAt = submittedAt + 1000 * seconds } = stage;
  return startedAt === undefined ? undefined : duration(Math.max(0, endedAt - startedAt) / 1000);
}

export function badge(state: RunState | "ready" | "draining"): Child {
  return h(`span.badge.${state}`, state);
}

/** `tone` is a class that gives a colour: a stage's name or a run's state. */
export function meter(fraction: number, tone: string, label: string): Child {
  const attributes = { role: "progressbar", "aria-label": label, "aria-valuenow": String(Math.floor(100 * fraction)) };
  return element(
    `div.meter.${tone}`,
    { attributes, title: label },
    element("div", { style: `width: ${share(fraction, 1)}` }),
  );
}

export function card(title: string, aside: Child, ...content: Child[]): Child {
  return h("section.card", h("header", h("h2", title), h("div.aside.muted", aside)), content);
}

export function notice(tone: "note" | "bad", text: string): Child {
  return h(`p.notice.${tone}`, text);
}

export function empty(...text: Child[]): Child {
  return h("p.empty", text);
}

export function tab(label: Child, href: string, current: boolean): Child {
  return element("a", { href, attributes: { "aria-current": current && "page" } }, label);
}

export function tally(value: number): Child {
  return h("span.tally", count(value));
}

/** A heading that starts with `>` is that of a column of numbers. */
export function table(headings: readonly string[], rows: readonly Child[]): Child {
  const cells = headings.map((text) => (text.startsWith(">") ? h("th.number", text.slice(1)) : h("th", text)));
  return h("div.scrolls", h("table", headings.length > 0 && h("thead", h("tr", cells)), h("tbody", rows)));
}

/** Edits one parameter of the URL. */
export function searchBox(parameter: string, label: string): Child {
  const value = currentRoute().query.get(parameter) ?? "";
  return element("input", {
    attributes: { type: "search", placeholder: label, "aria-label": label, value },
    oninput: ({ target }) => location.replace(linkWith({ [parameter]: (target as HTMLInputElement).value })),
  });
}

export function pager({ items, offset, total, pageSize }: Page<unknown>): Child {
  if (total <= pageSize) return undefined;
  const page = offset / pageSize + 1;
  const step = (label: string, to: number, exists: boolean): Child =>
    element("a.button", { href: exists ? linkWith({ page: String(to) }) : undefined }, label);
  return h(
    "nav.pager",
    h("span.muted", `${count(offset + 1)} to ${count(offset + items.length)} of ${count(total)}`),
    step("Previous", page - 1, page > 1),
    step("Next", page + 1, offset + pageSize < total),
  );
}
