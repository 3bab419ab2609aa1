/**
 * Finds the code at a stack frame, in the source map of the run's own bundle.
 *
 * The file that a frame names is never opened. It may have been edited since, and a record that ends up in an
 * error's message can pass for a frame.
 */
import { fileURLToPath } from "node:url";
import { redact } from "../base/index.js";
import { type Files, findRun, type RunAddress } from "../ledger/index.js";
import type { SourceExcerpt } from "./api.js";

const INLINE_MAP = "//# sourceMappingURL=data:application/json;base64,";
const CONTEXT_LINES = 2;
const MAX_LINE_CHARS = 300;

/** The text of each source file, by its URL and by its path. */
export type Sources = ReadonlyMap<string, string>;

interface SourceMap {
  readonly sourceRoot: string;
  readonly sources: readonly string[];
  readonly sourcesContent: readonly (string | null)[];
}

/** A page asks about one run, again and again. */
let latest: { readonly hash: string; readonly sources: Sources } | undefined;

/** None once the run's files have been removed. */
export async function loadSources(address: RunAddress, files: Files): Promise<Sources> {
  const bundle = (await findRun(address, files))?.plan.bundle;
  if (latest && latest.hash === bundle?.hash) return latest.sources;
  const sources = new Map<string, string>();
  const code = bundle && (await files.readBytes(bundle.path));
  const start = code?.lastIndexOf(INLINE_MAP) ?? -1;
  if (!bundle || !code || start < 0) return sources;
  const map: SourceMap = JSON.parse(
    Buffer.from(code.toString("latin1", start + INLINE_MAP.length), "base64").toString(),
  );
  for (const [index, source] of map.sources.entries()) {
    const url = URL.parse(source, map.sourceRoot);
    const text = map.sourcesContent[index];
    if (url?.protocol === "file:" && text) sources.set(url.href, text).set(fileURLToPath(url), text);
  }
  latest = { hash: bundle.hash, sources };
  return sources;
}

/** `frame` is such as `map (/jobs/a/mapper.ts:7:11)`. */
export function excerptOf(sources: Sources, frame = ""): SourceExcerpt | undefined {
  const [, place = "", number] = /^(.*):(\d+):\d+\)?$/.exec(frame) ?? [];
  const text = sources.get(place.replace(/^async /, "")) ?? sources.get(place.slice(place.indexOf(" (") + 2));
  if (text === undefined) return undefined;
  const line = Number(number);
  const firstLine = Math.max(1, line - CONTEXT_LINES);
  const lines = text
    .trimEnd()
    .split(/\r?\n/, line + CONTEXT_LINES)
    .slice(firstLine - 1);
  return { line, firstLine, lines: lines.map((one) => redact(one.slice(0, MAX_LINE_CHARS))) };
}
