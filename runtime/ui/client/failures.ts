import type { RunDetail, ShownFailure, SourceExcerpt } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { logsLink } from "./route.js";
import { card, empty } from "./widgets.js";

export function failuresTab(run: RunDetail): Child {
  if (run.failures.length === 0) return h("section.card", empty("No attempt has failed."));
  return run.failures.toReversed().map((failure) => failureCard(run, failure, `Task ${failure.task}`));
}

export function failureCard({ key }: RunDetail, failure: ShownFailure, title: string): Child {
  const { message, stack = [], source, task, attempt = 1, worker } = failure;
  const where = task && [
    element("a", { href: logsLink(key, task) }, `Logs of ${task}`),
    `, attempt ${attempt}`,
    worker && `, on ${worker}`,
  ];
  return card(
    title,
    where,
    h(
      "div.failure",
      h("pre.notice.bad", message),
      stack.length > 0 && h("pre.muted", stack.map((frame) => `at ${frame}`).join("\n")),
      source && excerpt(source),
    ),
  );
}

function excerpt({ line, firstLine, lines }: SourceExcerpt): Child {
  const rows = lines.map((text, index) =>
    h(firstLine + index === line ? "div.at-fault" : "div", h("span.muted", String(firstLine + index)), h("code", text)),
  );
  return h("div.source", rows);
}
