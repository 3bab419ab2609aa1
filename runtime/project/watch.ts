/** Follows source files and all that they import. It polls, which works on any file system and with any editor. */
import { readdirSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ts } from "ts-morph";
import { findUp, orUndefined, readIfPresent, remembered } from "../base/index.js";
import { LINKED_PACKAGES } from "../job/index.js";
import { readStamp, SETTINGS } from "./cached-bundle.js";
import { folderAt, isSearched } from "./folders.js";
import { compilerOptionsAt } from "./tsconfig.js";

const POLL_MS = 150;
const CODE_FILE = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /\.(test|spec)\.\w+$/;

/**
 * Runs `work` now, and again after each change to the code in `roots` or to anything that it imports. One runs at a
 * time: its signal aborts at a change, and the next starts once it has ended. Never resolves.
 */
export async function watchSources(
  roots: readonly string[],
  work: (outdated: AbortSignal) => Promise<void>,
): Promise<never> {
  const listed = () => roots.flatMap(codeFilesIn);
  for (;;) {
    const files = [...importedBy(listed())];
    const look = () => JSON.stringify([listed(), files.map((file) => orUndefined(() => readStamp(file)))]);
    const outdated = new AbortController();
    await Promise.all([changeOf(look).then(() => outdated.abort()), work(outdated.signal)]);
  }
}

/** Resolves once what `look` gives has changed and come to rest, since editors save in several steps. */
async function changeOf(look: () => string): Promise<void> {
  const first = look();
  for (let last = first; ; ) {
    await setTimeout(POLL_MS);
    const now = look();
    if (now !== first && now === last) return;
    last = now;
  }
}

function codeFilesIn(path: string): string[] {
  if (orUndefined(() => statSync(path).isFile())) return [path];
  return (orUndefined(() => readdirSync(path, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const child = join(path, entry.name);
    if (entry.isDirectory()) return isSearched(entry.name) ? codeFilesIn(child) : [];
    return CODE_FILE.test(child) && !TEST_FILE.test(child) ? [child] : [];
  });
}

/** With imports of types, files that do not compile, and the places where a missing module could appear. */
function importedBy(entries: readonly string[]): Set<string> {
  const files = new Set(entries);
  const settings = new Map<string | undefined, ts.CompilerOptions>();
  for (const file of files) {
    const source = CODE_FILE.test(file) && orUndefined(() => readIfPresent(file));
    if (!source || file.split(sep).includes("node_modules")) continue;
    const folder = dirname(file);
    for (const name of SETTINGS) files.add(findUp(folder, name) ?? join(folder, name));
    const options = remembered(settings, findUp(folder, "tsconfig.json"), () => compilerOptionsAt(folder));
    for (const { fileName } of ts.preProcessFile(source, true, true).importedFiles) {
      if (isBuiltin(fileName) || LINKED_PACKAGES.includes(fileName.split("/")[0])) continue;
      for (const path of placesOf(fileName, file, options)) if (!isGenerated(path)) files.add(path);
    }
  }
  return files;
}

function placesOf(specifier: string, importer: string, options: ts.CompilerOptions): string[] {
  const tried: string[] = [];
  const fileExists = (path: string) => tried.push(path) > 0 && ts.sys.fileExists(path);
  const asBundler = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const host = { fileExists, readFile: ts.sys.readFile, realpath: ts.sys.realpath };
  const found = ts.resolveModuleName(specifier, importer, { ...options, ...asBundler, resolveJsonModule: true }, host);
  const paths = found.resolvedModule ? [found.resolvedModule.resolvedFileName] : tried;
  // The compiler takes a declaration file in place of the JavaScript beside it.
  return [...paths, ...(specifier.startsWith(".") ? [specifier] : [])].map((path) => resolve(dirname(importer), path));
}

/** `work` itself writes these. */
function isGenerated(path: string): boolean {
  const source = dirname(dirname(path));
  return dirname(path) === join(source, "generated") && folderAt(source) !== undefined;
}
