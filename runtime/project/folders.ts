/** Finds the folders of jobs and pipelines. */

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, parse, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { filesDeclaring } from "../../dsl/declared-at.js";
import { cacheFolder, isLocal, sha256, shownPath, UsageError } from "../base/index.js";
import type { Bundle } from "../job/index.js";
import { isBuilt, type Place, workDirOf } from "../plan/index.js";

export const JOB_FILE = "job.ts";
export const PIPELINE_FILE = "pipeline.ts";
export const FLOW_FILE = "flow.ts";
/** In the order in which a folder is searched. */
const DECLARING_FILES = [PIPELINE_FILE, JOB_FILE, FLOW_FILE];
const SKIPPED = new Set(["node_modules", "generated", "dist"]);

export interface JobFolder {
  /** Absolute and real. */
  readonly path: string;
  /** The name of the file in it that declares the job, the flow or the pipeline. */
  readonly file: string;
  readonly kind: Bundle["kind"];
}

/** Whether a file that a pipeline imports is taken for a job's or a flow's. */
export function declaresJob(path: string): boolean {
  return basename(path) === JOB_FILE || /(^|\.)flow\.ts$/.test(basename(path));
}

/** A lone flow is in a file of any other name than flow.ts. */
export function isLone(file: string): boolean {
  return !DECLARING_FILES.includes(basename(file));
}

/** A lone flow's is in the work directory or, if that is not on a local disk, in the cache. */
export function generatedFolderOf(file: string, place: Place): string {
  if (!isLone(file)) return join(dirname(file), "generated");
  const workDir = workDirOf(place);
  const name = `${parse(file).name}-${sha256(file).slice(0, 12)}`;
  return join(isLocal(workDir) ? workDir : cacheFolder(), "flows", name, "generated");
}

export function folderAt(path: string): JobFolder | undefined {
  const isFile = /\.m?ts$/.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile();
  const file = isFile ? basename(path) : DECLARING_FILES.find((name) => existsSync(join(path, name)));
  if (file === undefined) return undefined;
  return { path: realpathSync(isFile ? dirname(path) : path), file, kind: file === PIPELINE_FILE ? "pipeline" : "job" };
}

/** jobs/ or, in a TypeScript project that has none and keeps its code in src/, src/jobs/. */
export function jobsFolderIn(project: string): string {
  const has = (name: string) => existsSync(resolve(project, name));
  return resolve(project, !has("jobs") && has("src") && has("tsconfig.json") ? join("src", "jobs") : "jobs");
}

/** Where a name may point: at a folder or a file, here or in jobs/. */
function candidatesOf(name: string): string[] {
  return [resolve(name), resolve(jobsFolderIn("."), name)];
}

export function openFolder(name: string): JobFolder {
  const folder = candidatesOf(name).map(folderAt).find(Boolean);
  if (folder) return folder;
  const jobs = jobsFolderIn(".");
  const known = findFolders(jobs).map(({ path }) => relative(realpathSync(jobs), path));
  const advice =
    known.length > 0 ? `In ${shownPath(jobs)}/ there are: ${known.join(", ")}.` : "Make one with `millrace new NAME`.";
  throw new UsageError(`${name} is not a folder with a ${JOB_FILE}, a ${FLOW_FILE} or a ${PIPELINE_FILE}. ${advice}`);
}

/** The folder that holds the code that `name` leads to, which no output may replace. */
export function codeFolderOf(name: string): string {
  return isBuilt(name) ? dirname(resolve(name)) : openFolder(name).path;
}

/** A job's folder, or the file of a lone flow or of a built bundle. */
export function sourceRootOf(name: string): string {
  if (isBuilt(name)) return resolve(name);
  const { path, file } = openFolder(name);
  return isLone(file) ? join(path, file) : path;
}

/** The job.ts or flow.ts that made a declaration, if one did. */
export function fileDeclaring(declaration: object): string | undefined {
  const files = filesDeclaring(declaration).map((file) => (file.startsWith("file:") ? fileURLToPath(file) : file));
  return files.find(declaresJob);
}

/** The folders to search: those named, or else this one if it is a job's, or else jobs/. */
export function rootsOf(names: readonly string[]): string[] {
  if (names.length > 0) {
    return names.map(
      (name) => candidatesOf(name).find((path) => findFolders(path).length > 0) ?? openFolder(name).path,
    );
  }
  if (folderAt(".")) return [resolve(".")];
  const jobs = jobsFolderIn(".");
  if (findFolders(jobs).length > 0) return [jobs];
  throw new UsageError(`There is no job in ${shownPath(jobs)}/. Make one with \`millrace new NAME\`.`);
}

/** The jobs and pipelines in and under `rootsOf(names)`. */
export function selectFolders(names: readonly string[]): JobFolder[] {
  const folders = rootsOf(names).flatMap(findFolders);
  return [...new Map(folders.map((folder) => [join(folder.path, folder.file), folder])).values()];
}

/** Whether a folder of this name may hold the user's own code. */
export function isSearched(name: string): boolean {
  return !name.startsWith(".") && !SKIPPED.has(name);
}

function findFolders(path: string): JobFolder[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [folderAt(path) ?? []].flat();
  const children = readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && isSearched(entry.name))
    .map((entry) => entry.name);
  return [folderAt(path) ?? [], ...children.sort().map((name) => findFolders(join(path, name)))].flat();
}
