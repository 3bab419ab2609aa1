/** Cancelling cannot be undone, so it takes two clicks. */
import { messageOf } from "../../errors.js";
import type { RunState } from "../../run/report.js";
import type { RunDetail } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { request } from "./requests.js";
import { refresh } from "./route.js";
import { notice } from "./widgets.js";

const CANCELLABLE: readonly RunState[] = ["waiting", "running", "interrupted"];

let current: { readonly key: string; readonly step?: "asking" | "sending"; readonly problem?: string } | undefined;
addEventListener("hashchange", () => {
  current = undefined;
});

/** A step is cancelled with its pipeline. */
export function cancelControl({ key, state, pipeline }: RunDetail): Child {
  if (pipeline || !CANCELLABLE.includes(state)) return undefined;
  const step = current?.key === key ? current.step : undefined;
  const move = (next: Omit<NonNullable<typeof current>, "key">): void => {
    current = { key, ...next };
    refresh();
  };
  const send = (): void => {
    move({ step: "sending" });
    request(`runs/${encodeURIComponent(key)}/cancel`, undefined, "POST").then(
      () => move({}),
      (error) => move({ problem: messageOf(error) }),
    );
  };
  if (step === "sending") return h("span.muted", "Cancelling…");
  if (step === undefined) return element("button.button", { onclick: () => move({ step: "asking" }) }, "Cancel run");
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
