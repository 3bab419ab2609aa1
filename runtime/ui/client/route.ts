/** What is shown is all in the URL's fragment, such as `#/runs/KEY/logs?task=m-00003`, so that any view has a link. */
import type { Child } from "./dom.js";

export interface Route {
  readonly parts: readonly string[];
  readonly query: URLSearchParams;
}

export interface View {
  readonly title: string;
  readonly content: Child;
  /** Whether something in it is moving. */
  readonly live?: boolean;
}

export function currentRoute(): Route {
  const [, path, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { parts: path.split("/").filter(Boolean), query: new URLSearchParams(query) };
}

export function runLink(key: string, tab = ""): string {
  return `#/runs/${key}${tab && `/${tab}`}`;
}

export function stepLink(key: string, step: string): string {
  return `${runLink(key)}?${new URLSearchParams({ step })}`;
}

export function logsLink(key: string, task: string): string {
  return `${runLink(key, "logs")}?${new URLSearchParams({ task })}`;
}

/** The current view with other parameters. It goes back to the first page, unless `changes` names one. */
export function linkWith(changes: Readonly<Record<string, string>>): string {
  const { parts, query } = currentRoute();
  const entries = Object.entries({ ...Object.fromEntries(query), page: "", ...changes });
  return `#/${parts.join("/")}?${new URLSearchParams(entries.filter(([, value]) => value !== ""))}`;
}

/** Loads and shows the current view again, now. */
export function refresh(): void {
  dispatchEvent(new Event("refresh"));
}
