/** Runs attempts on workers, through BullMQ. */
export { FleetClient } from "./client/client.js";
export { loadClient, loadWorker } from "./lazy.js";
export type { WorkerInfo } from "./redis/presence.js";
export { redisSettingsOf } from "./redis/redis-settings.js";
