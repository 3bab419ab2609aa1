/** The tabs that quote a run: what it printed, and what it set aside. */
import { count, plural, printable } from "../../base/display-text.js";
import type { LogPage, RejectedList } from "../api.js";
import { type Child, h } from "./dom.js";
import { card, empty, pager, searchBox, table } from "./widgets.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

export function logsTab(page: LogPage): Child {
  const logs = page.items.map(({ task, attempt, text }) =>
    h(
      "div.log",
      h("div", h("strong", task), h("p.muted", `attempt ${attempt}`)),
      h("pre", printable(text.replace(COLOUR_CODES, "").replaceAll("\r\n", "\n"))),
    ),
  );
  return card(
    "What tasks printed",
    searchBox("task", "Task, such as m-00003"),
    logs.length > 0 ? logs : empty("Nothing was printed."),
    pager(page),
  );
}

export function rejectedTab({ records, total, path, unavailable }: RejectedList): Child {
  if (total === 0) return h("section.card", empty("No record was set aside."));
  const title = `${plural(total, "record")} set aside`;
  if (unavailable) return card(title, undefined, empty(unavailable));
  const rows = records.map(({ origin, reason, raw }) =>
    h("tr", h("td", h("pre", printable(raw))), h("td", reason), h("td.muted", origin)),
  );
  const scope = records.length < total ? `The first ${count(records.length)}; all are in ` : "In ";
  return card(title, [scope, h("code", path)], h("div.rejected", table(["Record", "Reason", "From"], rows)));
}
