/**
 * Keeps finished tasks' files in the work directory for a resume, when a failed run's staging folders are removed.
 *
 * It only makes hard links, which create no folder and replace nothing, so repeating it, however late, is harmless.
 * Where there can be no link, as between two disks, the tasks run again.
 */
import { existsSync, linkSync } from "node:fs";
import { basename } from "node:path";
import { childOf, isLocal, orUndefined } from "../base/index.js";
import type { StagedFile } from "../job/index.js";
import type { Manifest, RunStore } from "../ledger/index.js";

const PART_NAME = /^[dmr]\d*-\d/;

/** Call before a staging folder is removed. */
export async function keepParts(store: RunStore, staging: string): Promise<void> {
  if (!isLocal(staging) || !isLocal(store.folder)) return;
  for (const name of await store.files.names(staging)) {
    if (PART_NAME.test(name)) link(childOf(staging, name), store.path("data", name));
  }
}

/** The manifest with its files in the staging folders of `claim`. Undefined if one of them is missing. */
export function restaged(store: RunStore, manifest: Manifest, claim: string): Manifest | undefined {
  if (manifest.claim === claim) return manifest;
  const files: StagedFile[] = [];
  for (const file of manifest.files) {
    const place = store.plan.destinations[file.output];
    const name = basename(file.token);
    const token = "folder" in place ? childOf(place.folder, claim, name) : file.token;
    if ("folder" in place && !(isLocal(token) && link(store.path("data", name), token))) return undefined;
    files.push({ ...file, token });
  }
  return { ...manifest, claim, files };
}

/** Whether `path` is there afterwards. */
function link(existing: string, path: string): boolean {
  orUndefined(() => linkSync(existing, path));
  return existsSync(path);
}
