// These bring in the Redis client and BullMQ, which a local run does without.
export const loadClient = () => import("./client/open-fleet.js");
export const loadWorker = () => import("./worker/worker.js");
