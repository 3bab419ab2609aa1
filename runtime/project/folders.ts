/** Finds the folders of jobs and pipelines. */

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { filesDeclaring } from "../../dsl/declared-at.js";
import { UsageError } from "../base/index.js";
import type { Bundle } from "../job/index.js";

export const JOB_FILE = "job.ts";
export const PIPELINE_FILE = "pipeline.ts";
const SKIPPED = new Set(["node_modules", "generated", "dist"]);

export interface JobFolder {
  /** Absolute and real. */
  readonly path: string;
  readonly kind: Bundle["kind"];
}

function folderAt(path: string): JobFolder | undefined {
  if (existsSync(join(path, PIPELINE_FILE))) return { path: realpathSync(path), kind: "pipeline" };
  return existsSync(join(path, JOB_FILE)) ? { path: realpathSync(path), kind: "job" } : undefined;
}

/** Where a name may point: at a folder, at its job.ts, or at a folder in jobs/. */
function candidatesOf(name: string): string[] {
  const path = resolve(name);
  return [[JOB_FILE, PIPELINE_FILE].includes(basename(path)) ? dirname(path) : path, resolve("jobs", name)];
}

export function openFolder(name: string): JobFolder {
  const folder = candidatesOf(name).map(folderAt).find(Boolean);
  if (folder) return folder;
  const known = findFolders(resolve("jobs")).map(({ path }) => relative(realpathSync("jobs"), path));
  const advice = known.length > 0 ? `In jobs/ there are: ${known.join(", ")}.` : "Make one with `millrace new NAME`.";
  throw new UsageError(`${name} is not a folder with a ${JOB_FILE} or a ${PIPELINE_FILE}. ${advice}`);
}

/** The folder of the job.ts that made a declaration, if one did. */
export function folderDeclaring(declaration: object): string | undefined {
  const files = filesDeclaring(declaration).map((file) => (file.startsWith("file:") ? fileURLToPath(file) : file));
  const file = files.find((path) => basename(path) === JOB_FILE);
  return file && dirname(file);
}

/** The folders to search: those named, or else this one if it is a job's, or else jobs/. */
export function rootsOf(names: readonly string[]): string[] {
  if (names.length > 0) {
    return names.map(
      (name) => candidatesOf(name).find((path) => findFolders(path).length > 0) ?? openFolder(name).path,
    );
  }
  if (folderAt(".")) return [resolve(".")];
  if (findFolders(resolve("jobs")).length > 0) return [resolve("jobs")];
  throw new UsageError("There is no job in jobs/. Make one with `millrace new NAME`.");
}

/** The jobs and pipelines in and under `rootsOf(names)`. */
export function selectFolders(names: readonly string[]): JobFolder[] {
  const folders = rootsOf(names).flatMap(findFolders);
  return [...new Map(folders.map((folder) => [folder.path, folder])).values()];
}

function findFolders(path: string): JobFolder[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  const children = readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !SKIPPED.has(entry.name))
    .map((entry) => entry.name);
  return [folderAt(path) ?? [], ...children.sort().map((name) => findFolders(join(path, name)))].flat();
}
