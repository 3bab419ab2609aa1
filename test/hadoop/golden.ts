import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { listFiles, openBytes, readAll } from "../../runtime/formats/files/index.js";

export function goldenPath(...names) {
  return join(fileURLToPath(new URL("golden", import.meta.url)), ...names);
}

export function golden(...names) {
  return JSON.parse(readFileSync(goldenPath(...names), "utf8"));
}

/** Gives a function that makes a folder of files, removed after the test file. A name ending in `/` is a folder. */
export function scratchFolders() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "millrace-hadoop-")));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (files: Record<string, string | Uint8Array> = {}) => {
    const folder = mkdtempSync(join(root, "case-"));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(join(folder, name.endsWith("/") ? name : dirname(name)), { recursive: true });
      if (!name.endsWith("/")) writeFileSync(join(folder, name), content);
    }
    return folder;
  };
}

export async function decompressed(path, from = 0) {
  const [file] = await listFiles({ paths: [path], exclude: [] });
  const stream = await openBytes(file, from);
  return (await readAll(stream, file.size, 1 << 30).finally(() => stream.close())) as Buffer;
}

/** Lines that compress about as well as text does, the same for the same size. */
export function sampleText(bytes) {
  const lines = [];
  for (let size = 0, state = 1; size < bytes; size += lines[lines.length - 1].length) {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    lines.push(`station-${state % 997}\t${state.toString(36)} reading\n`);
  }
  return Buffer.from(lines.join("")).subarray(0, bytes);
}
