/**
 * Removes an earlier output. A process that froze in mid-commit must not remove a later run's files when it wakes, so
 * each removal is fenced by a trash folder: it does nothing once that folder is gone.
 *
 * Where storage can rename, the file is moved into the trash. An object store has only a delete that is conditional on
 * the ETag, which a later file with the same bytes would share. So the file is first overwritten by a marker with
 * unique bytes, an upload that can be completed only once, and the delete names the marker's ETag.
 */

import { childOf, codeOf, eachLimited, SUCCESS_FILE } from "../base/index.js";
import type { OldFile, Removal } from "../ledger/index.js";
import type { Storage } from "../storage/index.js";
import { stageText, subfoldersOf } from "./output-files.js";

/** `replaced` are the old files that go, and `written` the names in the new output. Readers see no change yet. */
export async function prepareRemoval(
  storage: Storage,
  { folder, trash }: { readonly folder: string; readonly trash: string },
  replaced: readonly string[],
  written: ReadonlySet<string>,
): Promise<Removal> {
  const success = await storage.read(childOf(folder, SUCCESS_FILE));
  if (!success) return { old: [], trash };
  await storage.makeFolder(trash);
  await storage.write(childOf(trash, "open"), []);
  if (!storage.cannotRename) return { old: [SUCCESS_FILE, ...replaced].map((name) => ({ name })), trash };

  // A file whose name is written again needs no delete. The marker of `_SUCCESS` still describes the old output.
  const names = [SUCCESS_FILE, ...replaced.filter((name) => !written.has(name))];
  const old = await eachLimited(names.entries(), async ([index, name]) => {
    const text = JSON.stringify({ ...(index === 0 && JSON.parse(success.toString())), removedVia: trash });
    return { name, marker: await stageText(storage, text, childOf(trash, String(index)), childOf(folder, name)) };
  });
  return { old, trash };
}

export async function removeOld(storage: Storage, folder: string, { old, trash }: Removal): Promise<void> {
  if (old.length === 0) return;
  const open = childOf(trash, "open");
  const remove = async ({ name, marker }: OldFile): Promise<void> => {
    const path = childOf(folder, name);
    // A marker that is missing has been placed and deleted already.
    if (marker) await storage.place(marker, path).catch((error) => codeOf(error) === "ENOENT" || Promise.reject(error));
    // New files are placed only after the trash is removed. So if the trash outlasts this `stat`, the file is old.
    const info = await storage.stat(path);
    if (!info || info.folder || !(await storage.stat(open))) return;
    await storage.remove(path, { via: trash, version: info.version });
  };
  if (await storage.stat(open)) {
    await remove(old[0]);
    await storage.flush?.(folder);
    await eachLimited(old.slice(1), remove);
    for (const name of subfoldersOf(old)) await storage.removeIfEmpty(childOf(folder, name));
  }
  await storage.remove(trash);
}
