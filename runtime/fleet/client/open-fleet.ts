import { Link } from "../redis/link.js";
import { redisSettingsOf } from "../redis/redis-settings.js";
import { FleetClient } from "./client.js";

/** Resolves once Redis has answered, and rejects within seconds if it does not. */
export async function openFleet(url: string): Promise<FleetClient> {
  return new FleetClient(await Link.open(redisSettingsOf(url), { patient: false }));
}
