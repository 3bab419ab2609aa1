/** `run --watch`: each run is this command again without the flag, so that none keeps anything of the last one's code. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { UsageError } from "../base/index.js";
import type { RunOptions } from "../plan/index.js";
import { loadWatch, sourceRootOf } from "../project/index.js";
import { EXIT_INTERRUPTED } from "./exit.js";

/** Ctrl-C reaches the run by itself, which takes a second signal as an order to exit at once. */
const FORWARD_AFTER_MS = 1000;

export async function watchRun(job: string, flags: Omit<RunOptions, "job">): Promise<never> {
  const clash = flags.detach ? "--detach" : flags.runId !== undefined && "--run-id";
  if (clash) throw new UsageError(`--watch makes many runs and waits for each, so it cannot go with ${clash}.`);
  const root = sourceRootOf(job);
  const [script, command, ...args] = process.argv.slice(1).filter((arg) => arg !== "--watch");
  const replacesByItself = flags.overwrite || flags.overwriteFolders || flags.replace !== undefined;
  let overwrite: string[] = [];
  let running: ChildProcess | undefined;
  let isEnding = false;
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      if (!running) process.exit(EXIT_INTERRUPTED);
      isEnding = true;
      setTimeout(() => running?.kill(signal), FORWARD_AFTER_MS);
    });
  }
  return (await loadWatch()).watchSources([root], async (outdated) => {
    const child = spawn(process.execPath, [script, command, ...overwrite, ...args], { stdio: "inherit" });
    running = child;
    outdated.addEventListener("abort", () => child.kill("SIGINT"));
    const [status] = await once(child, "exit");
    running = undefined;
    if (isEnding) process.exit(EXIT_INTERRUPTED);
    // From now on, what is in the output folder is this command's own.
    if (status === 0 && !replacesByItself) overwrite = ["--overwrite"];
    if (!outdated.aborted) console.error("Watching for changes.");
  });
}
