/**
 * Runs large scripts from V8's code cache, which spares each process from parsing them and from compiling the functions
 * that it calls. Node's own cache is missing from Node 20, and does not keep what was compiled after a module loaded.
 */
import { readFileSync, statSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { orUndefined } from "./errors.js";
import { addToCache, cacheFolder } from "./local-files.js";

const LARGE_BYTES = 50_000;
/** Without this flag, V8 drops the code that has not run for a while, such as all that runs as a script loads. */
export const KEEP_CODE_FLAG = "--no-flush-bytecode";
const KEPT_FOR_MS = process.execArgv.includes(KEEP_CODE_FLAG) ? Number.POSITIVE_INFINITY : 10_000;

/** The first line of a cache entry. V8's data follows it. */
interface Header {
  readonly identity: string;
  /** V8 trusts its data, and may crash on any that is damaged. */
  readonly checksum: number;
  /** The kinds of work whose functions it holds. */
  readonly uses: readonly string[];
}

interface Loaded {
  readonly script: Script;
  readonly identity: string;
  readonly uses: Set<string>;
  readonly loadedAt: number;
}

const scripts: Loaded[] = [];

/** Evaluates the file, which is one expression, or is made one by `wrap`. */
export function runScript<Value>(filename: string, wrap = (source: string): string => source): Value {
  const source = readFileSync(filename);
  const { version, arch, execArgv, env } = process;
  const identity = JSON.stringify([filename, crc32(source), version, arch, execArgv, env.NODE_OPTIONS]);
  const entry = orUndefined(() => readEntry(identity));
  const script = new Script(wrap(source.toString()), { filename, cachedData: entry?.data });
  scripts.push({ script, identity, uses: new Set(script.cachedDataRejected ? [] : entry?.uses), loadedAt: Date.now() });
  return script.runInThisContext();
}

/** As `require` does in the module at `from`, with the large files among those that it loads run as scripts. */
export function requireCached(name: string, from: string): unknown {
  const require = createRequire(from);
  const filename = require.resolve(name);
  if (!/\.c?js$/.test(filename) || require.cache[filename] || statSync(filename).size < LARGE_BYTES)
    return require(name);
  const module = new Module(filename);
  const inner = Object.assign((next: string) => requireCached(next, filename), createRequire(filename));
  const evaluate = runScript<(...values: unknown[]) => void>(filename, Module.wrap);
  evaluate.call(module.exports, module.exports, inner, module, filename, dirname(filename));
  require.cache[filename] = Object.assign(module, { filename, loaded: true });
  return module.exports;
}

/** Stores what has been compiled so far, unless the cache has seen this kind of work. Never fails. */
export function saveCompiledCode(use: string): void {
  for (const { script, identity, uses, loadedAt } of scripts) {
    if (uses.has(use) || Date.now() - loadedAt > KEPT_FOR_MS) continue;
    const data = script.createCachedData();
    const header: Header = { identity, checksum: crc32(data), uses: [...uses.add(use)] };
    orUndefined(() =>
      addToCache(entryPath(identity), Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), data])),
    );
  }
}

function readEntry(identity: string): (Header & { readonly data: Buffer }) | undefined {
  const bytes = readFileSync(entryPath(identity));
  const end = bytes.indexOf("\n");
  const header: Header = JSON.parse(bytes.toString("utf8", 0, end));
  const data = bytes.subarray(end + 1);
  return header.identity === identity && header.checksum === crc32(data) ? { ...header, data } : undefined;
}

function entryPath(identity: string): string {
  return join(cacheFolder(), "code", crc32(identity).toString(16));
}
