/** Preloaded into a task process: a thread kills it once its parent has gone. */
import { isMainThread, Worker, workerData } from "node:worker_threads";

if (isMainThread) {
  new Worker(new URL(import.meta.url), { workerData: { watchdogOf: process.ppid }, execArgv: [] }).unref();
} else if (workerData?.watchdogOf !== undefined) {
  setInterval(() => {
    try {
      process.kill(workerData.watchdogOf, 0);
    } catch {
      process.kill(process.pid, "SIGKILL");
    }
  }, 500);
}
