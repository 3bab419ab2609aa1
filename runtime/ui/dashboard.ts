/** The dashboard's server. */
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { codeOf, messageOf, UsageError } from "../base/index.js";
import { type Place, redisOf, workDirOf } from "../plan/index.js";
import { Catalog } from "./catalog.js";
import { FleetView } from "./fleet-view.js";
import { checkExposure, type Exposure } from "./guard.js";
import { routes } from "./routes.js";

const MAX_PORT = 65535;

export interface DashboardOptions extends Place, Exposure {
  readonly port: number;
}

export interface Dashboard {
  readonly url: string;
  close(): Promise<void>;
}

export async function startDashboard(options: DashboardOptions): Promise<Dashboard> {
  const { host, port } = options;
  checkExposure(options);
  if (port > MAX_PORT) throw new UsageError(`--port ${port} is not a port.`);
  const workDir = workDirOf(options);
  const redis = redisOf(options);
  const fleet = redis === undefined ? undefined : await FleetView.open(redis);
  const catalog = new Catalog(workDir, options.workDir === undefined ? fleet : undefined);
  const server = createServer(
    getRequestListener(routes(catalog, fleet, options).fetch, { overrideGlobalObjects: false }),
  );
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    await fleet?.close();
    if (codeOf(error) === "EADDRINUSE") throw new UsageError(`Port ${port} is in use. Choose another with --port.`);
    throw new UsageError(`The dashboard cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
  }
  const { address, port: bound } = server.address() as AddressInfo;
  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${bound}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await fleet?.close();
    },
  };
}
