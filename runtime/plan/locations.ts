/** Turns the paths that a user gives into ones that mean the same on any machine and are safe to store. */
import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  childOf,
  findUp,
  hasPassword,
  isEnvReference,
  isLocal,
  mapValues,
  orUndefined,
  redact,
  resolveEnv,
  sha256,
  UsageError,
  unknownName,
  withSlashes,
} from "../base/index.js";
import { storageFor } from "../storage/index.js";
import type { Locations, Place } from "./options.js";

const DEFAULT_WORK_DIR = ".millrace";
const SQLITE_PREFIX = "sqlite:";

/**
 * Sorts locations by name. One with no name belongs to `unnamed`.
 * Where `unnamed` is the only name, `day=1/` is a path; elsewhere it would be a misspelt name.
 */
export function byName(
  given: Locations | undefined,
  kind: string,
  names: readonly string[],
  unnamed?: string,
): Record<string, string[]> {
  const named = (location: string): [string, string] => {
    const [, name, path] = /^([A-Za-z_$][\w$-]*)=(.*)$/s.exec(location) ?? [];
    if (names.includes(name)) return [name, path];
    const couldBePath = unnamed !== undefined && (names.length === 1 || existsSync(location));
    if (name !== undefined && !couldBePath) throw unknownName(kind, name, names);
    if (unnamed !== undefined) return [unnamed, location];
    const choices = names.length > 0 ? `The job has: ${names.join(", ")}.` : "The job has none.";
    throw new UsageError(`Say which ${kind} ${redact(location)} is, as in NAME=PATH. ${choices}`);
  };
  const pairs =
    typeof given === "string" || Array.isArray(given)
      ? [given].flat().map(named)
      : Object.entries(given ?? {}).flatMap(([name, paths]) => [paths].flat().map((path) => [name, path]));
  const sorted: Record<string, string[]> = {};
  for (const [name, path] of pairs) {
    if (!names.includes(name)) throw unknownName(kind, name, names);
    if (path === "") throw new UsageError(`The path of the ${kind} "${name}" is empty.`);
    sorted[name] = [...(sorted[name] ?? []), path];
  }
  return sorted;
}

export function absolute(location: string): string {
  if (location.startsWith("file://")) return withSlashes(fileURLToPath(location));
  if (isEnvReference(location) || !isLocal(location)) return location;
  if (location.startsWith(SQLITE_PREFIX)) return SQLITE_PREFIX + absolute(location.slice(SQLITE_PREFIX.length));
  return withSlashes(resolve(withSlashes(location).replace(/^~(?=\/)/, homedir)));
}

/** Keeps URLs with passwords out of a plan, by handing them to this machine's task processes in the environment. */
export class Secrets {
  /** Each variable, with its URL, redacted. */
  readonly variables: Record<string, string> = {};

  constructor(private readonly fleet: boolean) {}

  storableByName(named: Readonly<Record<string, readonly string[]>>): Record<string, string[]> {
    return mapValues(named, (paths) => paths.map((path) => this.storable(path)));
  }

  storable(location: string): string {
    if (!hasPassword(location)) return absolute(location);
    const shown = redact(location);
    if (this.fleet) {
      throw new UsageError(
        `${shown} holds a password, which a fleet run would have to store. ` +
          `Put the URL in an environment variable, here and on the workers, and give env:NAME in its place.`,
      );
    }
    // A name may tell nothing of the password, so URLs that differ only in that are numbered.
    const first = `MILLRACE_URL_${sha256(shown).slice(0, 8).toUpperCase()}`;
    let name = first;
    for (let next = 2; (process.env[name] ?? location) !== location; next++) name = `${first}_${next}`;
    process.env[name] = location;
    this.variables[name] = shown;
    return `env:${name}`;
  }
}

/** A folder's one true name, whether or not it exists yet. */
export function realFolder(location: string, flag: string): string {
  const path = absolute(resolveEnv(location));
  if (hasPassword(path)) {
    throw new UsageError(
      `The ${flag} ${redact(path)} holds a password. Give the storage its credentials in the environment.`,
    );
  }
  return isLocal(path) ? realPath(path) : childOf(path);
}

export function realPath(path: string): string {
  const real = orUndefined(() => realpathSync.native(path));
  return withSlashes(real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))));
}

/** By default `.millrace` beside the nearest package.json, so that it is the same from anywhere in a project. */
export function workDirOf(place: Place): string {
  const given = place.workDir ?? process.env.MILLRACE_WORK_DIR;
  if (given) return realFolder(given, "--work-dir");
  const manifest = findUp(process.cwd(), "package.json");
  return realPath(join(manifest ? dirname(manifest) : process.cwd(), DEFAULT_WORK_DIR));
}

/** A work directory that we create hides itself from git. */
export async function makeWorkDir(workDir: string): Promise<void> {
  const isNew = isLocal(workDir) && !existsSync(workDir);
  await (await storageFor(workDir)).makeFolder(workDir);
  if (isNew) writeFileSync(join(workDir, ".gitignore"), "*\n");
}
