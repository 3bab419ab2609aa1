/** Decides which of an earlier output's files a commit removes, and refuses where that would lose or double data. */
import { posix } from "node:path";
import { childOf, MillraceError, partitionsOf, remembered, stemOf } from "../base/index.js";
import { REJECTED_OUTPUT, type StagedFile } from "../job/index.js";
import type { RunPlan } from "../ledger/index.js";
import type { Storage } from "../storage/index.js";
import type { ListedFile } from "./success-file.js";

const FLAGS_SHOWN = 5;

type Named = Pick<StagedFile, "name" | "isPartitioned">;

export interface Replacement {
  readonly kept: readonly ListedFile[];
  readonly removed: readonly ListedFile[];
  /** The parts of the output that this run owns, which its rejected records then belong to. */
  readonly scope?: readonly string[];
}

/** `earlier` is what the folder's `_SUCCESS` lists, and `fresh` what the run has written. Changes nothing. */
export async function planReplacement(
  storage: Storage,
  folder: string,
  plan: Pick<RunPlan, "overwrite" | "replace">,
  earlier: readonly ListedFile[],
  fresh: readonly Named[],
): Promise<Replacement> {
  if (plan.overwrite !== "folders") return { kept: [], removed: earlier };
  const [before, now] = [earlier.filter(isData), fresh.filter(isData)];
  const globs = plan.replace ?? impliedFolders(folder, before, now).map(escapeGlob);
  const patterns = globs.map((glob) => glob.split("/"));
  const selection = new Selection(patterns, (await import("picomatch")).default);
  refuseOtherPartitions(folder, selection, now);
  refuseOtherFolders(folder, selection, before, now);
  refuseOtherLayout(
    folder,
    before.filter(({ name }) => !selection.covers(name)),
    now,
  );
  await refuseUnlisted(storage, folder, selection, earlier);
  const goes = ({ name, scope = [] }: ListedFile): boolean =>
    selection.covers(name) || (scope.length > 0 && scope.every((part) => selection.covers(part)));
  const scope = new Set(now.map(({ name }) => selection.coveringPart(name) ?? partOf(name)));
  return { kept: earlier.filter((file) => !goes(file)), removed: earlier.filter(goes), scope: [...scope].sort() };
}

/** Whether two runs' patterns of `--replace` name a folder in common, as far as their texts show. */
export async function mayOverlap(ours: readonly string[], theirs: readonly string[]): Promise<boolean> {
  const picomatch = (await import("picomatch")).default;
  const takes = (glob: string, name: string): boolean => new Selection([[glob]], picomatch).covers(name);
  const meet = ([one, ...rest]: readonly string[], [other, ...more]: readonly string[]): boolean =>
    [one, other].some((name) => name === undefined || name === "**") ||
    ((takes(one, other) || takes(other, one)) && meet(rest, more));
  return ours.some((one) => theirs.some((other) => meet(one.split("/"), other.split("/"))));
}

/** The folders that the patterns of `--replace` name. A file at the top counts as a folder called by its base name. */
class Selection {
  private readonly matchers = new Map<string, (path: string) => boolean>();

  constructor(
    private readonly patterns: readonly (readonly string[])[],
    private readonly picomatch: typeof import("picomatch"),
  ) {}

  /** The outermost selected folder that is or holds the path. */
  coveringPart(path: string): string | undefined {
    const candidates = [...ancestorsOf(path), stemOf(path), path];
    return candidates.find((part) => this.patterns.some((names) => this.matches(names, part)));
  }

  covers(path: string): boolean {
    return this.coveringPart(path) !== undefined;
  }

  /** Whether a selected folder may lie within this one. */
  passesThrough(folder: string): boolean {
    const depth = folder.split("/").length;
    return this.patterns.some((names) => {
      const anyDepth = names.indexOf("**");
      const head = names.slice(0, anyDepth < 0 ? depth : Math.min(depth, anyDepth + 1));
      return (anyDepth >= 0 || names.length > depth) && this.matches(head, folder);
    });
  }

  /** A name may be given as it is stored, or as it was before `ctx.file` escaped it. */
  private matches(names: readonly string[], path: string): boolean {
    const glob = names.join("/");
    const compile = () => this.picomatch(glob, { dot: true, nonegate: true, noextglob: true });
    return [path, unescaped(path)].some((text) => text === glob || remembered(this.matchers, glob, compile)(text));
  }
}

/** What bare `--overwrite-folders` means, where it can mean only one thing. */
function impliedFolders(folder: string, before: readonly Named[], now: readonly Named[]): string[] {
  const written = new Set(now.map(({ name }) => partOf(name)));
  const touched = before.filter(({ name }) => written.has(partOf(name)));
  const isFlat = [...touched, ...now].every(({ name }) => ancestorsOf(name).length <= 1);
  const isClear = written.size === 0 ? before.length === 0 : touched.length === 0 || (written.size === 1 && isFlat);
  if (isClear) return [...written];
  const doubt =
    written.size === 0
      ? "This run wrote nothing, so it does not show which folder of the earlier output is now empty"
      : "This run wrote into folders that have files, and does not show whether it has all of their records";
  throw new MillraceError(
    `--overwrite-folders cannot tell what to replace in ${folder}. ${doubt}. Millrace has changed nothing.\n` +
      `Name the folders that the run makes whole, and no others: ${flagsFor(written.size > 0 ? written : ["FOLDER"])}`,
  );
}

/** A partition that the run does not replace would have only some of its rows, and lose them to a later run. */
function refuseOtherPartitions(folder: string, selection: Selection, now: readonly Named[]): void {
  // Never a folder above the partitions, such as a kept dataset's: replacing that would remove all the others.
  const isStray = (part: string): boolean => part.includes("=") && !selection.passesThrough(part);
  const strays = now
    .filter(({ name, isPartitioned }) => isPartitioned && !selection.covers(name))
    .map(({ name }) => ancestorsOf(name).find(isStray) ?? posix.dirname(name));
  if (strays.length === 0) return;
  throw new MillraceError(
    `The run has rows for the partition ${strays[0]} of ${folder}, which no --replace names. ` +
      "Millrace has changed nothing.\n" +
      `Leave those rows out, or, if the run has all the rows of that partition, add: ${flagsFor(new Set(strays))}`,
  );
}

/** Refuses to add partitions to a table that is partitioned in another way, where the same rows may lie elsewhere. */
function refuseOtherLayout(folder: string, kept: readonly Named[], now: readonly Named[]): void {
  const tableOf = (name: string): string => stemOf(name).replace(/[^/]*=[^/]*\//g, "");
  const fieldsOf = (name: string): string => [...partitionsOf(name).keys()].join(", ") || "nothing";
  const layouts = new Map(now.flatMap(({ name, isPartitioned }) => (isPartitioned ? [[tableOf(name), name]] : [])));
  for (const { name } of layouts.size > 0 ? kept : []) {
    const fresh = layouts.get(tableOf(name));
    if (fresh === undefined || fieldsOf(fresh) === fieldsOf(name)) continue;
    throw new MillraceError(
      `${childOf(folder, name)} is partitioned by ${fieldsOf(name)}, and this run's output by ${fieldsOf(fresh)}. ` +
        "Millrace has changed nothing. Write the whole table again with --overwrite, or choose another folder.",
    );
  }
}

/** Refuses new files in a folder that has old ones and is not replaced, since its records could be there twice. */
function refuseOtherFolders(
  folder: string,
  selection: Selection,
  before: readonly Named[],
  now: readonly Named[],
): void {
  const ownPart = (name: string): string => ancestorsOf(name).at(-1) ?? partOf(name);
  const withFiles = new Set(before.map(({ name }) => ownPart(name)));
  const above = new Set(before.flatMap(({ name }) => ancestorsOf(name)));
  const strays = now.flatMap(({ name }) => {
    if (selection.covers(name)) return [];
    const entered = ancestorsOf(name).find((part) => above.has(part) && !selection.passesThrough(part));
    return entered ?? (withFiles.has(ownPart(name)) ? ownPart(name) : []);
  });
  if (strays.length === 0) return;
  throw new MillraceError(
    `The run wrote records for ${strays[0]}, which already has files in ${folder} and which no --replace names. ` +
      "Millrace has changed nothing.\n" +
      `Leave those records out, or, if the run has all the records of that folder, add: ${flagsFor(new Set(strays))}`,
  );
}

/** A file that stayed in a replaced folder would be read together with the new ones. */
async function refuseUnlisted(storage: Storage, folder: string, selection: Selection, earlier: readonly Named[]) {
  const listed = new Set(earlier.map(({ name }) => name));
  const visit = async (within: string): Promise<void> => {
    for (const entry of await storage.list(within ? childOf(folder, within) : folder)) {
      const base = posix.basename(entry.path);
      const name = posix.join(within, base);
      if (/^(\.|_[^=]*$)/.test(base)) continue;
      if (entry.folder && (selection.covers(name) || selection.passesThrough(name))) await visit(name);
      if (entry.folder || listed.has(name) || !selection.covers(name)) continue;
      throw new MillraceError(
        `${entry.path} is in a folder that this run replaces, and no earlier run's _SUCCESS lists it. ` +
          "Millrace has changed nothing. Move it away, then run the job again.",
      );
    }
  };
  await visit("");
}

function isData({ name }: Named): boolean {
  return !name.startsWith(`${REJECTED_OUTPUT}/`);
}

/** A file's top-level folder or, at the top, its base name. */
function partOf(name: string): string {
  return ancestorsOf(name)[0] ?? stemOf(name);
}

/** The outermost first. */
function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

function unescaped(path: string): string {
  return path.replace(/%([0-9A-F]{2})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function escapeGlob(name: string): string {
  return name.replace(/[[\]{}()!+@]/g, "\\$&");
}

function flagsFor(parts: Iterable<string>): string {
  const quoted = [...parts]
    .sort()
    .map((part) => (/^[\w=./%-]+$/.test(part) ? part : `'${escapeGlob(part).replaceAll("'", "'\\''")}'`));
  const flags = quoted.slice(0, FLAGS_SHOWN).map((part) => `--replace ${part}`);
  return `${flags.join(" ")}${quoted.length > FLAGS_SHOWN ? ` and ${quoted.length - FLAGS_SHOWN} more; a glob names many` : ""}`;
}
