/** Finds what a path names, one path part at a time, so that only folders which can hold a match are listed. */
import { childOf, nameOf, UsageError } from "../../../base/index.js";
import type { FileInfo } from "../../../storage/index.js";
import { archiveKindOf, finalNameOf } from "./names.js";

const GLOB_CHARACTER = /[*?[{\\]/;
const ROOT = /^(?:[a-z][a-z0-9+.-]+:\/\/[^/]*)?\/?/i;
const MAX_ALTERNATIVES = 100_000;

export interface GlobWalk {
  stat(path: string): Promise<FileInfo | undefined>;
  /** A folder's children that wildcards may match. */
  children(folder: string): Promise<FileInfo[]>;
  readonly folders: { identityOf(folder: string): string };
}

export function isGlob(path: string): boolean {
  return GLOB_CHARACTER.test(path.replace(ROOT, ""));
}

/** The folder above a glob's first wildcard, with its last slash; for any other path, the path. */
export function globBase(path: string, from = ROOT.exec(path)?.[0].length ?? 0): string {
  const wildcard = path.slice(from).search(GLOB_CHARACTER);
  return wildcard < 0 ? path : path.slice(0, path.lastIndexOf("/", from + wildcard) + 1);
}

/** The files and folders that match. A leading part that exists as it is spelled is not a pattern. */
export async function expandGlob(pattern: string, walk: GlobWalk): Promise<FileInfo[]> {
  let base = globBase(pattern);
  for (;;) {
    const slash = pattern.indexOf("/", base.length);
    if (slash < 0 || !(await walk.stat(pattern.slice(0, slash)))) break;
    base = globBase(pattern, slash + 1);
  }
  const matches: FileInfo[][] = [];
  for (const alternative of expandBraces(pattern.slice(base.length))) {
    matches.push(await matchParts(base, alternative.split("/").filter(Boolean), walk, new Set()));
  }
  return matches.flat();
}

async function matchParts(path: string, parts: string[], walk: GlobWalk, seen: Set<string>): Promise<FileInfo[]> {
  const [part, ...rest] = parts;
  if (part === undefined) return [(await walk.stat(path)) ?? []].flat();
  if (part === "**" && rest.length > 0) return matchAtAnyDepth(path, parts, walk, seen);
  if (!GLOB_CHARACTER.test(part)) return matchParts(childOf(path, part), rest, walk, seen);
  const matches = await globMatcher(part);
  const children = (await walk.children(path)).filter(
    ({ path }) => matches(nameOf(path)) || matches(finalNameOf(path)),
  );
  if (rest.length === 0) return children;
  // `*.zip/*.csv` leads into archives, and `*/*.csv` does not.
  return matchIn(archiveKindOf(part) ? children : children.filter(({ folder }) => folder), rest, walk, seen);
}

async function matchAtAnyDepth(folder: string, parts: string[], walk: GlobWalk, seen: Set<string>) {
  const visit = `${parts.length} ${walk.folders.identityOf(folder)}`;
  if (seen.has(visit)) return [];
  seen.add(visit);
  const here = await matchParts(folder, parts.slice(1), walk, seen);
  const subfolders = (await walk.children(folder)).filter((child) => child.folder);
  return here.concat(await matchIn(subfolders, parts, walk, seen));
}

async function matchIn(entries: FileInfo[], parts: string[], walk: GlobWalk, seen: Set<string>) {
  const matches: FileInfo[][] = [];
  for (const entry of entries) matches.push(await matchParts(entry.path, parts, walk, seen));
  return matches.flat();
}

/** Parentheses, bars, quotes and a leading `!` are plain characters, as they are in Hadoop's globs. */
export async function globMatcher(glob: string): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import("picomatch");
  const escaped = glob.replace(/\\.|[()|"]/gs, (found) => (found.length === 1 ? `\\${found}` : found));
  const options = { dot: true, posix: true, nobrace: true, noextglob: true, nonegate: true, flags: "s" };
  return picomatch(expandBraces(escaped), options);
}

/** `a{b,c/d}` gives `ab` and `ac/d`. Hadoop has no ranges, and an alternative may hold a slash. */
function expandBraces(glob: string): string[] {
  const cuts: number[] = [];
  let depth = 0;
  for (let at = 0; at < glob.length; at++) {
    const character = glob[at];
    if (character === "\\") at++;
    else if (character === "{" ? depth++ === 0 : character === "," && depth === 1) cuts.push(at);
    else if (character === "}" && depth > 0 && --depth === 0) return expandGroup(glob, [...cuts, at]);
  }
  return [glob];
}

function expandGroup(glob: string, cuts: number[]): string[] {
  const choices = cuts.slice(1).flatMap((cut, index) => expandBraces(glob.slice(cuts[index] + 1, cut)));
  const endings = expandBraces(glob.slice(cuts[cuts.length - 1] + 1));
  if (choices.length * endings.length > MAX_ALTERNATIVES) {
    throw new UsageError(`The braces in ${glob} spell more than ${MAX_ALTERNATIVES} paths. Use * or ? for some.`);
  }
  return choices.flatMap((choice) => endings.map((ending) => glob.slice(0, cuts[0]) + choice + ending));
}
