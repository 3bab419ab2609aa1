/** A worker's HTTP side: health checks and Prometheus metrics. It only reads. */

import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { messageOf, UsageError, within } from "../../base/index.js";
import type { Link } from "../redis/link.js";
import { declinedByAll, listWorkers, slotsOf, type WorkerInfo } from "../redis/presence.js";
import { countBacklog, listEntries } from "../redis/registry.js";

type WorkerState = Pick<WorkerInfo, "slots" | "busy" | "draining"> & { readonly connected: boolean };

const LOAD_PATIENCE_MS = 2000;

const FLEET_GAUGES = {
  workers: ["millrace_fleet_workers", "Live workers"],
  slots: ["millrace_fleet_slots", "Tasks that the fleet can run at once"],
  runs: ["millrace_fleet_runs", "Runs that have not ended, and that some worker accepts"],
  declined: ["millrace_fleet_declined_runs", "Runs that every worker declines"],
  backlog: ["millrace_fleet_backlog_tasks", "Tasks that are running or ready to run, over all runs"],
} as const;

const WORKER_GAUGES = {
  slots: ["millrace_worker_slots", "Tasks that this worker can run at once"],
  busy: ["millrace_worker_busy_slots", "Tasks that this worker is running"],
  connected: ["millrace_worker_redis_connected", "1 while this worker is connected to Redis"],
  draining: ["millrace_worker_draining", "1 once this worker has been told to stop"],
} as const;

export class Monitor {
  private readonly registry = new Registry();
  private readonly server: Server;
  private readonly attempts = new Counter({
    name: "millrace_worker_attempts_total",
    help: "Attempts at tasks that ended on this worker",
    labelNames: ["stage", "outcome"],
    registers: [this.registry],
  });
  private readonly seconds = new Histogram({
    name: "millrace_worker_attempt_seconds",
    help: "How long attempts took",
    labelNames: ["stage"],
    buckets: [0.01, 0.1, 1, 10, 60, 600, 3600],
    registers: [this.registry],
  });

  constructor(
    private readonly link: Link,
    private readonly info: () => WorkerInfo,
  ) {
    collectDefaultMetrics({ register: this.registry });
    this.server = createServer((request, response) => {
      void this.answer(request.url?.split("?")[0])
        .catch((error): Reply => [500, messageOf(error)])
        .then(([status, body, type = "text/plain"]) => response.writeHead(status, { "content-type": type }).end(body));
    });
  }

  /** Resolves to the port, which the system chooses if it is given as 0. */
  async listen(port: number, address: string): Promise<number> {
    await once(this.server.listen(port, address), "listening").catch((error) => {
      throw new UsageError(`Cannot serve health and metrics: ${messageOf(error)}. Choose another --http-port.`);
    });
    return (this.server.address() as { port: number }).port;
  }

  countAttempt(stage: string, outcome: string, seconds: number): void {
    this.attempts.inc({ stage, outcome });
    this.seconds.observe({ stage }, seconds);
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(path: string | undefined): Promise<Reply> {
    const state = { ...this.info(), connected: this.link.connected };
    switch (path) {
      // Restarting a worker does not mend Redis, so only readiness depends on it.
      case "/healthz":
        return [200, "ok\n"];
      case "/readyz":
        if (state.draining) return [503, "draining\n"];
        return state.connected ? [200, "ok\n"] : [503, "not connected to Redis\n"];
      case "/metrics":
        return [200, await this.metrics(state), this.registry.contentType];
      default:
        return [404, "Try /healthz, /readyz or /metrics\n"];
    }
  }

  /** Without Redis the fleet's gauges are left out: a backlog of 0 would tell an autoscaler to shrink the fleet. */
  private async metrics(state: WorkerState): Promise<string> {
    const load = state.connected ? await within(LOAD_PATIENCE_MS, fleetLoad(this.link)) : undefined;
    const gauges = new Registry();
    addGauges(gauges, WORKER_GAUGES, state);
    if (load) addGauges(gauges, FLEET_GAUGES, load);
    return Registry.merge([gauges, this.registry]).metrics();
  }
}

/** A run that every worker declines counts in neither `runs` nor `backlog`. */
async function fleetLoad(link: Link): Promise<Record<keyof typeof FLEET_GAUGES, number>> {
  const [workers, entries] = await Promise.all([listWorkers(link), listEntries(link)]);
  const runs = entries.filter(({ dispatch }) => !declinedByAll(workers, dispatch));
  const backlog = await countBacklog(link, runs);
  const declined = entries.length - runs.length;
  return { workers: workers.length, slots: slotsOf(workers), runs: runs.length, declined, backlog };
}

type Reply = [status: number, body: string, type?: string];

function addGauges<Field extends string>(
  registry: Registry,
  gauges: Readonly<Record<Field, readonly [name: string, help: string]>>,
  values: Readonly<Record<NoInfer<Field>, number | boolean>>,
): void {
  for (const field of Object.keys(gauges) as Field[]) {
    const [name, help] = gauges[field];
    new Gauge({ name, help, registers: [registry] }).set(Number(values[field]));
  }
}
