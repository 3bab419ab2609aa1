/**
 * Turns the winners' staged files into a list of steps, and replays that list.
 *
 * A replay may be repeated, run twice at once, or wake from a freeze long after a later run has replaced the output.
 * So it only ever moves files out of its staging folder, or into a trash folder that is removed before anything new
 * appears. Once those are gone, it can change nothing.
 */

import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { MAIN_OUTPUT } from "../../dsl/job.js";
import {
  type Counters,
  childOf,
  eachLimited,
  foldedName,
  groupBy,
  isLocal,
  MillraceError,
  orUndefined,
  SUCCESS_FILE,
} from "../base/index.js";
import { REJECTED_OUTPUT, type StagedFile } from "../job/index.js";
import {
  type Commit,
  type Files,
  type FolderCommit,
  foldersOf,
  type Placement,
  type RunPlan,
} from "../ledger/index.js";
import type { Storage } from "../storage/index.js";
import { prepareRemoval, removeOld } from "./old-output.js";
import { stageText, subfoldersOf } from "./output-files.js";
import { planReplacement } from "./replacement.js";
import { earlierOutput, type ListedFile, SUCCESS_FORMAT, type Success } from "./success-file.js";

/** Changes nothing that a reader can see. */
export async function prepareCommit(
  files: Files,
  plan: RunPlan,
  claim: string,
  staged: readonly StagedFile[],
  counters: Counters,
): Promise<Commit> {
  const hasNothing =
    (counters.MAP_INPUT_RECORDS === 0 && !plan.result?.hasSkippedInput) ||
    (plan.result?.hasEmptyInput && staged.every(({ records }) => records === 0));
  const requireInput = (place: string): void => {
    if (!hasNothing || plan.allowEmpty) return;
    throw new MillraceError(
      `The run's input is empty, and its result would replace the records in ${place}. Millrace has changed nothing. ` +
        "Check the input's path, or add --allow-empty if that is what you want.",
    );
  };
  const folders: FolderCommit[] = [];
  const parts: Record<string, string[]> = {};
  for (const folder of foldersOf(plan)) {
    const outputs = Object.entries(plan.destinations).flatMap(([name, place]) =>
      "folder" in place && place.folder === folder ? [name] : [],
    );
    const fresh = staged.filter((file) => outputs.includes(file.output));
    const unneeded = fresh.length === 0 && outputs.every((name) => name === REJECTED_OUTPUT);
    if (!unneeded) folders.push(await prepareFolder(files, plan, folder, childOf(folder, claim), fresh, requireInput));
  }
  for (const [name, place] of Object.entries(plan.destinations)) {
    if ("target" in place && place.replaces) requireInput(`the table of the output "${name}"`);
    if ("target" in place) parts[name] = staged.filter((file) => file.output === name).map((file) => file.token);
  }
  return { folders, parts };
}

export async function placeFiles(files: Files, commit: Commit): Promise<void> {
  for (const step of commit.folders) {
    const storage = await files.at(step.folder);
    const place = ({ name, token }: Placement): Promise<void> => storage.place(token, childOf(step.folder, name));
    await removeOld(storage, step.folder, step);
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
  requireInput: (place: string) => void,
): Promise<FolderCommit> {
  const storage = await files.at(folder);
  const earlier = await earlierOutput(files, folder, plan);
  const { kept, removed, scope } = await planReplacement(storage, folder, plan, earlier, fresh);
  if (removed.some(({ records }) => records > 0)) requireInput(folder);
  const replaced = removed.map((file) => file.name);
  await refuseCollisions(storage, folder, fresh, new Set(replaced));
  refuseLinks(folder, subfoldersOf([...fresh, ...removed]));
  await refuseMergedNames(storage, folder, staging, [...kept, ...fresh]);

  const unique = randomUUID();
  const trash = childOf(staging, `trash-${unique}`);
  const removal = await prepareRemoval(storage, { folder, trash }, replaced, new Set(fresh.map(({ name }) => name)));
  const added = fresh.map(({ name, bytes, records, output, isPartitioned }): ListedFile => {
    if (output === REJECTED_OUTPUT) return { name, bytes, records, scope };
    return { name, bytes, records, output: output === MAIN_OUTPUT ? undefined : output, isPartitioned };
  });
  const listed = [...kept, ...added].sort((a, b) => (a.name < b.name ? -1 : 1));
  const success: Success = { millrace: SUCCESS_FORMAT, job: plan.job, files: listed };
  const token = await stageText(
    storage,
    `${JSON.stringify(success)}\n`,
    childOf(staging, unique),
    childOf(folder, SUCCESS_FILE),
  );
  await Promise.all([files.flush(staging), storage.flush?.(token)]);
  const placements = fresh.map(({ name, token }) => ({ name, token }));
  return { folder, ...removal, files: placements, success: { name: SUCCESS_FILE, token } };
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
  const top = new Set((await storage.names(folder)).map(foldedName));
  const atRisk = [...taken].filter((name) => !replaced.has(name) && top.has(foldedName(name.split("/")[0])));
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

/** Windows and macOS take `c=US` and `c=us` for one folder, whose rows would then all be read with one value. */
async function refuseMergedNames(
  storage: Storage,
  folder: string,
  staging: string,
  files: readonly { readonly name: string }[],
): Promise<void> {
  if (!isLocal(folder)) return;
  const names = [
    ...subfoldersOf(files)
      .filter((name) => name.includes("="))
      .reverse(),
    ...files.map(({ name }) => name),
  ];
  for (const [first, ...others] of groupBy(names, foldedName).values()) {
    if (others.length === 0) continue;
    const probe = childOf(staging, randomUUID());
    await storage.makeFolder(childOf(probe, first));
    for (const other of others) {
      if (!(await storage.stat(childOf(probe, other)))) continue;
      throw new MillraceError(
        `The output would have both ${first} and ${other}, which the file system of ${folder} takes for one name. ` +
          "Millrace has changed nothing. Give the values one spelling, or write to a file system that tells them apart.",
      );
    }
  }
}

function refuseLinks(folder: string, subfolders: readonly string[]): void {
  if (!isLocal(folder)) return;
  for (const path of subfolders.map((name) => join(folder, name))) {
    // A folder that does not exist yet has no real path.
    const real = orUndefined(() => realpathSync.native(path)) ?? path;
    if (foldedName(real) === foldedName(path)) continue;
    throw new MillraceError(`${path} is a link to ${real}. Millrace changes nothing outside the output folder.`);
  }
}
