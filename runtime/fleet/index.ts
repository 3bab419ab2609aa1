import { FleetClient } from "./client.js";
import { Link } from "./link.js";
import { redisSettingsOf } from "./redis-settings.js";

export type { WorkerInfo } from "./presence.js";
export type { FleetClient };

/** Resolves once Redis has answered, and rejects within seconds if it does not. */
export async function openFleet(url: string): Promise<FleetClient> {
  return new FleetClient(await Link.open(redisSettingsOf(url), { patient: false }));
}
