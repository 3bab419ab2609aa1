/** Cancelling cannot be undone, so it takes two clicks. */
import { messageOf } from "../../base/errors.js";
import type { RunState } from "../../ledger/report.js";
import type { RunDetail } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { request } from "./requests.js";
import { refresh } from "./route.js";
import { notice } from "./widgets.js";

const CANCELLABLE: readonly RunState[] = ["waiting", "running", "interrupted"];

let current: { readonly key: string; readonly phase?: "asking" | "sending"; readonly problem?: string } | undefined;
addEventListener("hashchange", () => {
  current = undefined;
});

/** A step is cancelled with its pipeline. */
export function cancelControl(run: RunDetail): Child {
  const { key, state } = run;
  if (run.step || !CANCELLABLE.includes(state)) return undefined;
  const phase = current?.key === key ? current.phase : undefined;
  const move = (next: Omit<NonNullable<typeof current>, "key">): void => {
    current = { key, ...next };
    refresh();
  };
  const send = (): void => {
    move({ phase: "sending" });
    request(`runs/${encodeURIComponent(key)}/cancel`, undefined, "POST").then(
      () => move({}),
      (error) => move({ problem: messageOf(error) }),
    );
  };
  if (phase === "sending") return h("span.muted", "Cancelling…");
  if (phase === undefined) return element("button.button", { onclick: () => move({ phase: "asking" }) }, "Cancel run");
  // The second click of a double click lands on the last button.
  return h(
    "div.toolbar",
    h("span", "Its work will be removed, for good."),
    element("button.button.danger", { onclick: send }, "Yes, cancel"),
    element("button.button", { onclick: () => move({}) }, "Keep the run"),
  );
}

export function cancelProblem({ key }: RunDetail): Child {
  return h("div", current?.key === key && current.problem && notice("bad", current.problem));
}
