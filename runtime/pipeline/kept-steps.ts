/** After `resume --new-code`: finds the closed steps of earlier code that the new code would only repeat. */

import { statSync } from "node:fs";
import { eachLimited, mapValues, sha256, version } from "../base/index.js";
import { addressOf, type FileSplit, outerFileOf } from "../formats/index.js";
import { type JobPlan, splitsIn } from "../job/index.js";
import {
  type ClosedStep,
  type CodeVersion,
  externalFilesOf,
  NOT_REUSED,
  type PlannedStep,
  type RunStore,
} from "../ledger/index.js";
import { isLastingVersion } from "../storage/index.js";
import { datasetsIn, type StepCall } from "./dataset.js";

type Recipe = NonNullable<PlannedStep["recipe"]>;
export type StepPlace = NonNullable<PlannedStep["keptFrom"]>;

const PARTS = ["code", "variables", "asked", "remade", "files"] as const;

/** Without a plan, `files` is left empty, as it is where a file has no version. */
export function recipeOf({ plan: run }: RunStore, call: StepCall, asked: object, plan?: JobPlan): Recipe {
  const datasets = datasetsIn(call).flatMap(({ content }) => content.files.map(({ token }) => token));
  const isDataset = new Set(datasets);
  const files = (plan ? splitsIn(plan) : [])
    .filter(({ path }) => !isDataset.has(path))
    .map((split) => [split.path, outerFileOf(split as FileSplit)] as const);
  const isLasting = files.every(([, { path, version }]) => version && isLastingVersion(addressOf(path), version));
  const digests = mapValues(
    {
      code: [version, run.code?.[call.jobIndex].digest],
      variables: (run.code?.[call.jobIndex].variables ?? []).map((name) => process.env[name]),
      asked: { ...asked, job: undefined },
      remade: datasets,
      files: [...new Set(files.map(([path, { version }]) => `${version} ${path}`))],
    },
    (part) => sha256(JSON.stringify(part)).slice(0, 32),
  ) as Recipe;
  return { ...digests, files: plan && isLasting ? digests.files : "" };
}

export interface Search {
  /** Where the step may have been closed, the latest first. */
  readonly places: readonly StepPlace[];
  readonly recipe: Recipe;
  readonly code: CodeVersion;
  readonly needsFiles: boolean;
  /** Lists the step's input files as they are now. */
  listFiles(): Promise<Recipe["files"]>;
}

/** The plan of a step that can be kept, or else why the latest closed one cannot. */
export async function findKept(run: RunStore, search: Search): Promise<PlannedStep | string> {
  let firstReason: string | undefined;
  for (const keptFrom of search.places) {
    const store = run.withCode(keptFrom.codeRevision).step(keptFrom.id);
    const [plan, record] = await Promise.all([store.readPlan(), store.readClosed()]);
    if (!plan || !record) continue;
    const isGone = search.needsFiles && (await findMissing(run, record)).length > 0;
    const reason = (await findChange(plan, search)) ?? (isGone ? NOT_REUSED.discarded : undefined);
    if (reason === undefined) return { ...plan, keptFrom, notKept: undefined };
    firstReason ??= reason;
  }
  return firstReason ?? NOT_REUSED.unfinished;
}

/** Closes a kept step with its earlier record, and resolves to those of its files that have been discarded. */
export async function closeKept(run: RunStore, { id, position }: PlannedStep, from: StepPlace): Promise<string[]> {
  const record = (await run.withCode(from.codeRevision).step(from.id).readClosed()) as ClosedStep;
  const stages = record.report.stages.map((stage) => ({ ...stage, reuse: { tasks: stage.tasks, reasons: [] } }));
  await run.step(id).close({ ...record, position, report: { ...record.report, stages } });
  return findMissing(run, record);
}

async function findChange(plan: PlannedStep, search: Search): Promise<string | undefined> {
  const { recipe, unversioned, submittedAt } = plan;
  if (unversioned) return unversioned;
  if (recipe?.files === "") return NOT_REUSED.unversioned;
  for (const part of PARTS) {
    if (recipe?.[part] !== (part === "files" ? await search.listFiles() : search.recipe[part])) return NOT_REUSED[part];
  }
  // No run without --cache should pay for reading these, so their times stand in for a digest.
  return externalFilesOf(search.code).some((path) => statSync(path).ctimeMs > submittedAt)
    ? NOT_REUSED.code
    : undefined;
}

async function findMissing(run: RunStore, { files }: ClosedStep): Promise<string[]> {
  return (await eachLimited(files, async ({ token }) => ((await run.files.exists(token)) ? [] : [token]))).flat();
}
