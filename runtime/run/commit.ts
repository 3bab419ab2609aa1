/**
 * Turns the winners' staged files into a list of steps, and replays that list.
 *
 * A replay may be repeated, run twice at once, or wake from a freeze long after a later run has replaced the output.
 * So it only ever moves files out of its staging folder, or into a trash folder that is removed before anything new
 * appears. Once those are gone, it can change nothing.
 */
import { randomUUID } from "node:crypto";
import { realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { eachLimited } from "../each-limited.js";
import { MillraceError } from "../errors.js";
import { childOf, isLocal } from "../storage/location.js";
import type { Storage } from "../storage/storage.js";
import { REJECTED_OUTPUT, type StagedFile } from "../tasks/task.js";
import type { Files } from "./files.js";
import { foldersOf, type RunPlan } from "./plan.js";
import { earlierOutput, type ListedFile, SUCCESS_FORMAT, type Success } from "./success-file.js";
import { SUCCESS_FILE } from "./uncommitted.js";

interface Placement {
  readonly name: string;
  readonly token: string;
}

interface FolderCommit {
  readonly folder: string;
  /** What goes, `_SUCCESS` first, each with the version that it had. */
  readonly old: readonly { readonly name: string; readonly version: string }[];
  readonly trash: string;
  readonly files: readonly Placement[];
  readonly success: Placement;
}

export interface Commit {
  readonly folders: readonly FolderCommit[];
  /** The staged files of each output that has a target, in task order. */
  readonly parts: Readonly<Record<string, readonly string[]>>;
}

/** Changes nothing that a reader can see. */
export async function prepareCommit(
  files: Files,
  plan: RunPlan,
  claim: string,
  staged: readonly StagedFile[],
): Promise<Commit> {
  const folders: FolderCommit[] = [];
  const parts: Record<string, string[]> = {};
  for (const folder of foldersOf(plan)) {
    const outputs = Object.entries(plan.destinations).flatMap(([name, place]) =>
      "folder" in place && place.folder === folder ? [name] : [],
    );
    const fresh = staged.filter((file) => outputs.includes(file.output));
    const unneeded = fresh.length === 0 && outputs.every((name) => name === REJECTED_OUTPUT);
    if (!unneeded) folders.push(await prepareFolder(files, plan, folder, childOf(folder, claim), fresh));
  }
  for (const [name, place] of Object.entries(plan.destinations)) {
    if ("target" in place) parts[name] = staged.filter((file) => file.output === name).map((file) => file.token);
  }
  return { folders, parts };
}

export async function placeFiles(files: Files, commit: Commit): Promise<void> {
  for (const step of commit.folders) {
    const storage = await files.at(step.folder);
    const place = ({ name, token }: Placement): Promise<void> => storage.place(token, childOf(step.folder, name));
    await removeOld(storage, step);
    await eachLimited(step.files, place);
    const touched = [step.folder, ...subfoldersOf(step.files).map((name) => childOf(step.folder, name))];
    await eachLimited(touched, (folder) => files.flush(folder));
    await place(step.success);
    await files.flush(step.folder);
  }
}

async function prepareFolder(
  files: Files,
  plan: RunPlan,
  folder: string,
  staging: string,
  fresh: readonly StagedFile[],
): Promise<FolderCommit> {
  const storage = await files.at(folder);
  const earlier = await earlierOutput(files, folder, plan);
  const written = new Set(fresh.map((file) => groupOf(file.name)));
  const goes = (file: ListedFile): boolean => plan.overwrite !== "folders" || written.has(groupOf(file.name));
  const replaced = earlier.filter(goes).map((file) => file.name);
  await refuseCollisions(storage, folder, fresh, new Set(replaced));
  refuseLinks(folder, subfoldersOf([...fresh, ...earlier.filter(goes)]));

  const old: { name: string; version: string }[] = [];
  const note = async (name: string): Promise<void> => {
    const info = await storage.stat(childOf(folder, name));
    if (info && !info.folder) old.push({ name, version: info.version });
  };
  await note(SUCCESS_FILE);
  await eachLimited(replaced, note);

  const unique = randomUUID();
  const trash = childOf(staging, `trash-${unique}`);
  if (old.length > 0) {
    await storage.makeFolder(trash);
    await storage.write(childOf(trash, "open"), []);
  }
  const listed = [...earlier.filter((file) => !goes(file)), ...fresh]
    .map(({ name, bytes, records }) => ({ name, bytes, records }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const success: Success = { millrace: SUCCESS_FORMAT, job: plan.job, files: listed };
  const token = await stageText(storage, `${JSON.stringify(success)}\n`, childOf(staging, unique), folder);
  await Promise.all([files.flush(staging), storage.flush?.(token)]);
  const placements = fresh.map(({ name, token }) => ({ name, token }));
  return { folder, old, trash, files: placements, success: { name: SUCCESS_FILE, token } };
}

async function stageText(storage: Storage, text: string, staged: string, folder: string): Promise<string> {
  const final = childOf(folder, SUCCESS_FILE);
  if (isLocal(staged)) {
    await storage.write(staged, [Buffer.from(text)]);
    return storage.stage(staged, staged, final);
  }
  const local = join(tmpdir(), `millrace-${randomUUID()}`);
  writeFileSync(local, text, { mode: 0o600 });
  return storage.stage(local, staged, final).finally(() => rmSync(local, { force: true }));
}

/** What `--overwrite-folders` replaces together: a subfolder's files, or the top-level parts that share a name. */
function groupOf(name: string): string {
  return name.includes("/") ? `${posix.dirname(name)}/` : name.replace(/-[mr]-\d{5,}(\.[^-]*)?$/, "");
}

/** Every folder above these files, the deepest first. */
function subfoldersOf(files: readonly { readonly name: string }[]): string[] {
  const folders = new Set<string>();
  for (const { name } of files) {
    for (let folder = posix.dirname(name); folder !== "."; folder = posix.dirname(folder)) folders.add(folder);
  }
  return [...folders].sort().reverse();
}

async function refuseCollisions(
  storage: Storage,
  folder: string,
  fresh: readonly StagedFile[],
  replaced: ReadonlySet<string>,
): Promise<void> {
  const subfolders = subfoldersOf(fresh);
  const taken = new Set(subfolders);
  for (const { name } of fresh) {
    if (taken.has(name))
      throw new MillraceError(`Two outputs both write ${childOf(folder, name)}. Rename one of them.`);
    taken.add(name);
  }
  const top = new Set((await storage.names(folder)).map((name) => name.toLowerCase()));
  const atRisk = [...taken].filter((name) => !replaced.has(name) && top.has(name.split("/")[0].toLowerCase()));
  const mayBeFolder = new Set(subfolders);
  await eachLimited(atRisk, async (name) => {
    const info = await storage.stat(childOf(folder, name));
    if (!info || (info.folder && mayBeFolder.has(name))) return;
    throw new MillraceError(
      `${info.path} is in the way of the new output, and no earlier run's ${SUCCESS_FILE} lists it. ` +
        `Millrace has changed nothing. Move it away, then run the job again.`,
    );
  });
}

function refuseLinks(folder: string, subfolders: readonly string[]): void {
  if (!isLocal(folder)) return;
  for (const path of subfolders.map((name) => join(folder, name))) {
    let real = path;
    try {
      real = realpathSync.native(path);
    } catch {
      // It does not exist yet.
    }
    if (real.toLowerCase() === path.toLowerCase()) continue;
    throw new MillraceError(`${path} is a link to ${real}. Millrace changes nothing outside the output folder.`);
  }
}

async function removeOld(storage: Storage, { folder, old, trash }: FolderCommit): Promise<void> {
  if (old.length === 0) return;
  const open = childOf(trash, "open");
  const remove = async ({ name, version }: FolderCommit["old"][number]): Promise<void> => {
    const path = childOf(folder, name);
    if ((await storage.stat(path))?.version !== version || !(await storage.stat(open))) return;
    await storage.remove(path, { via: trash, version });
  };
  if (await storage.stat(open)) {
    await remove(old[0]);
    await storage.flush?.(folder);
    await eachLimited(old.slice(1), remove);
    for (const name of subfoldersOf(old)) await storage.removeIfEmpty(childOf(folder, name));
  }
  await storage.remove(trash);
}
