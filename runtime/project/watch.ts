import { statSync, watch } from "node:fs";
import { dirname } from "node:path";
import { Alarm } from "../base/index.js";

/** Editors save a file in several steps. */
const QUIET_MS = 100;
const SOURCE_FILE = /\.([cm]?[jt]sx?|json)$/;
const NOT_SOURCE = /(^|[\\/])(generated|node_modules|\.[^\\/]+)[\\/]/;

/** Runs `work` now and after each change to a source file, one run at a time, until `signal` aborts. */
export async function watchSources(
  roots: readonly string[],
  work: () => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const changed = new Alarm();
  let timer: NodeJS.Timeout | undefined;
  const notice = (_: string, name: string | null): void => {
    if (name !== null && (!SOURCE_FILE.test(name) || NOT_SOURCE.test(name))) return;
    clearTimeout(timer);
    timer = setTimeout(changed.ring, QUIET_MS);
  };
  for (const root of roots) {
    // An editor may save by putting a new file in the old one's place, which only its folder sees.
    const recursive = statSync(root).isDirectory();
    // A folder that is deleted while it is being scanned is an error, and a change.
    watch(recursive ? root : dirname(root), { recursive, signal }, notice).on("error", () => notice("", null));
  }
  signal?.addEventListener("abort", changed.ring);
  while (!signal?.aborted) {
    await work();
    await changed.wait();
  }
  clearTimeout(timer);
}
