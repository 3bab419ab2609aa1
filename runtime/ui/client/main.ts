/** Shows the view that the URL names, and keeps it up to date while the tab is visible. */
import { type Child, element, h, patchChildren } from "./dom.js";
import { RequestError } from "./requests.js";
import { currentRoute, type Route, type View } from "./route.js";
import { runView } from "./run-view.js";
import { runsView } from "./runs-view.js";
import { tokenView } from "./token-view.js";
import { empty, notice, tab } from "./widgets.js";
import { workersView } from "./workers-view.js";

const LIVE_PAUSE_MS = 1000;
const IDLE_PAUSE_MS = 3000;

let turn = 0;
let timer: number | undefined;
let shown: { readonly path: string; readonly view: View } | undefined;

async function update(): Promise<void> {
  const mine = ++turn;
  clearTimeout(timer);
  const route = currentRoute();
  const path = [...route.parts, route.query.get("step")].join("/");
  let problem: string | undefined;
  const view = await load(route).catch((error): View => {
    const status = error instanceof RequestError ? error.status : undefined;
    if (status === 401) return tokenView();
    if (status === 404) return { title: "Not found", content: h("section.card", empty(error.message)) };
    problem = status ? error.message : "The dashboard's server does not answer. Trying again…";
    return shown?.path === path ? shown.view : { title: "No answer", content: undefined };
  });
  if (mine !== turn) return;
  document.title = `${view.title} · Millrace`;
  if (view === shown?.view) patchChildren(document.querySelector("#problem") as Node, problemOf(problem));
  else patchChildren(document.body, h("body", frame(route, view, problem)));
  if (shown && shown.path !== path) scrollTo(0, 0);
  shown = { path, view };
  if (!document.hidden) timer = window.setTimeout(update, view.live ? LIVE_PAUSE_MS : IDLE_PAUSE_MS);
}

function load({ parts: [section, key, tabName], query }: Route): Promise<View> {
  if (section === "workers") return workersView();
  return key === undefined ? runsView(query) : runView(key, tabName, query);
}

function frame({ parts: [section] }: Route, view: View, problem?: string): Child {
  const brand = element(
    "a.brand",
    { href: "#/" },
    element("img", { attributes: { src: "icon.svg", role: "none" } }),
    "Millrace",
  );
  const links = [tab("Runs", "#/", section !== "workers"), tab("Workers", "#/workers", section === "workers")];
  return [h("header.top", h("div", brand, h("nav.tabs", links))), problemOf(problem), h("main", view.content)];
}

function problemOf(problem?: string): HTMLElement {
  return element("div", { attributes: { id: "problem", role: "alert" } }, problem && notice("bad", problem));
}

for (const name of ["hashchange", "refresh", "visibilitychange"]) addEventListener(name, update);
await update();
