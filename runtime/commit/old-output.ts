/**
 * Takes an earlier output away, in steps that do nothing once their trash folder is gone, however late they come.
 *
 * Where storage can rename, a file is moved into that folder. An object store can only delete on condition of a
 * version, and a later run that writes the same bytes gets the same version. So there a file is first replaced by a
 * staged marker, which can appear only once and has bytes of its own, and the delete names the marker's version.
 */

import { childOf, codeOf, eachLimited, SUCCESS_FILE } from "../base/index.js";
import type { OldFile, Removal } from "../ledger/index.js";
import type { Storage } from "../storage/index.js";
import { stageText, subfoldersOf } from "./output-files.js";

/** `replaced` are the old files that go, and `written` the names in the new output. Changes nothing in sight. */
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
    // Nothing new appears before the trash has gone, so what is seen here is old if the trash is there afterwards.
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
