import { plural } from "../../base/display-text.js";
import type { WorkerInfo } from "../../fleet/redis/presence.js";
import type { WorkerList } from "../api.js";
import { type Child, h } from "./dom.js";
import { request } from "./requests.js";
import type { View } from "./route.js";
import { badge, empty, meter, notice, table, when } from "./widgets.js";

export async function workersView(): Promise<View> {
  const { fleet, workers, problem } = await request<WorkerList>("workers");
  const total = (field: "busy" | "slots"): number => workers.reduce((sum, worker) => sum + worker[field], 0);
  const load = `${plural(workers.length, "worker")}, with ${total("busy")} of ${plural(total("slots"), "slot")} busy`;
  const nothing = fleet
    ? empty("No workers are connected. Start one with ", h("code", "millrace worker"), ".")
    : empty("Local runs need no workers. To see a fleet's, start the dashboard with ", h("code", "--redis URL"), ".");
  const list = table(["Worker", "State", "Slots busy", "Machine", "Version", "Started"], workers.map(row));
  const content = [
    h("div.heading", h("div", h("h1", "Workers"), h("p.muted", fleet ? load : "No fleet"))),
    problem ? notice("bad", problem) : h("section.card", workers.length > 0 ? list : nothing),
  ];
  return { title: "Workers", content, live: fleet };
}

function row({ id, draining, busy, slots, hostname, host, pid, version, startedAt, declined }: WorkerInfo): Child {
  const refusals = [...new Set(Object.values(declined))].map((reason) => h("p.muted", `Declined a run: ${reason}`));
  return h(
    "tr",
    h("td", h("strong", id), refusals),
    h("td", badge(draining ? "draining" : "ready")),
    h("td", h("div.meters", h("div", meter(busy / slots, "map", "slots busy")), h("span.muted", `${busy}/${slots}`))),
    h("td", hostname, h("span.muted", `, process ${pid}${host ? `, beside ${host}` : ""}`)),
    h("td.muted", version),
    h("td.muted.whole", when(startedAt)),
  );
}
