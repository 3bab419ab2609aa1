/** What adding files to an output folder and removing files from it share. */
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { isLocal } from "../base/index.js";
import type { Storage } from "../storage/index.js";

/** Resolves to the token with which `place` shows it at `final`. */
export async function stageText(storage: Storage, text: string, staged: string, final: string): Promise<string> {
  if (isLocal(staged)) {
    await storage.write(staged, [Buffer.from(text)]);
    return storage.stage(staged, staged, final);
  }
  const local = join(tmpdir(), `millrace-${randomUUID()}`);
  writeFileSync(local, text, { mode: 0o600 });
  return storage.stage(local, staged, final).finally(() => rmSync(local, { force: true }));
}

/** Every folder above these files, the deepest first. */
export function subfoldersOf(files: readonly { readonly name: string }[]): string[] {
  const folders = new Set<string>();
  for (const { name } of files) {
    for (let folder = posix.dirname(name); folder !== "."; folder = posix.dirname(folder)) folders.add(folder);
  }
  return [...folders].sort().reverse();
}
