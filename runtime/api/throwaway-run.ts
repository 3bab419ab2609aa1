/** Runs that keep nothing, and give back what they wrote: `--sample`, and a run with no output. */

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAIN_OUTPUT, outputsOf } from "../../dsl/job.js";
import { isLocal, SUCCESS_FILE, withSlashes } from "../base/index.js";
import { type Success, sinksOn } from "../commit/index.js";
import { compressionOf, readRange } from "../formats/index.js";
import { DATASET_FORMAT, REJECTED_OUTPUT } from "../job/index.js";
import { Files, type RunSummary } from "../ledger/index.js";
import { makeWorkDir, type Program, type Submission, submit } from "../plan/index.js";
import type { TaskPool } from "../pool/index.js";
import { type FileInfo, localStorage } from "../storage/index.js";
import { conclude } from "./conclude.js";
import { driveLocally, type LocalWatch } from "./drive.js";
import type { Finished } from "./read-output.js";
import { readTable } from "./result-tables.js";

const MAX_BYTES = 2 ** 20;

interface Trial {
  readonly program: Program;
  readonly submission: Submission;
  readonly pool: TaskPool;
  readonly watch: LocalWatch;
  /** Called while the files still exist. */
  readonly onFinished?: (finished: Finished) => Promise<void>;
}

interface Throwaway {
  /** Where the run's temporary folder is made. */
  readonly parent: string;
  /** The outputs that get a folder of their own. */
  readonly outputs: readonly string[];
  readonly formats: Submission["outputFormats"];
  read(folders: Readonly<Record<string, string>>): Promise<Pick<RunSummary, "sample" | "tables">>;
}

export function runSample(trial: Trial): Promise<RunSummary> {
  // These are shown as JSON lines, and no database is touched.
  const unreadable = trial.program.jobs
    .flatMap((job) => Object.entries(outputsOf(job.declaration)))
    .filter(([, { traits, options }]) => !traits?.isReadable || (trial.onFinished && "raw" in options));
  return runAndDiscard(trial, {
    parent: tmpdir(),
    outputs: [MAIN_OUTPUT],
    formats: Object.fromEntries(unreadable.map(([name]) => [name, "jsonl"])),
    read: async ({ output }) => ({ sample: await startOf(output) }),
  });
}

/** Runs a flow on all of its input, and gives the start of each of these outputs as a table. */
export async function runForTables(trial: Trial, outputs: readonly string[]): Promise<RunSummary> {
  const tableIn = async ([name, folder]: [string, string]) => {
    const parts = (await filesIn(folder)).filter((file) => !file.name.startsWith(`${REJECTED_OUTPUT}/`));
    return readTable(trial.program.jobs[0], name, folder, parts);
  };
  return runAndDiscard(trial, {
    parent: await roomyFolder(trial),
    outputs,
    formats: Object.fromEntries(outputs.map((name) => [name, DATASET_FORMAT])),
    read: async (folders) => ({ tables: await Promise.all(Object.entries(folders).map(tableIn)) }),
  });
}

/** Runs on all of the input, for a program that reads the rows in `onFinished`. */
export async function runForRows(trial: Trial): Promise<RunSummary> {
  const outputs = trial.program.jobs.flatMap(({ outputs }) => Object.entries(outputs));
  const kept = outputs.filter(([, { format }]) => !format.discards);
  return runAndDiscard(trial, {
    parent: await roomyFolder(trial),
    outputs: [MAIN_OUTPUT],
    formats: Object.fromEntries(kept.map(([name]) => [name, DATASET_FORMAT])),
    read: async () => ({}),
  });
}

/** The shuffles may be large, and the system's temporary folder may be in memory. */
async function roomyFolder({ submission }: Trial): Promise<string> {
  const { workDir } = submission.address;
  if (!isLocal(workDir)) return tmpdir();
  await makeWorkDir(workDir);
  return workDir;
}

async function runAndDiscard(
  { program, submission, pool, watch, onFinished }: Trial,
  { parent, outputs, formats, read }: Throwaway,
): Promise<RunSummary> {
  const temporary = realpathSync(mkdtempSync(join(parent, "millrace-throwaway-")));
  // A second Ctrl-C exits at once.
  const remove = () => rmSync(temporary, { recursive: true, force: true, maxRetries: 3 });
  process.once("exit", remove);
  const output = Object.fromEntries(outputs.map((name, at) => [name, join(temporary, `output-${at}`)]));
  try {
    const store = await submit(
      {
        ...submission,
        address: { ...submission.address, workDir: withSlashes(join(temporary, "work")) },
        options: { ...submission.options, output },
        outputFormats: formats,
      },
      program,
      sinksOn(pool),
    );
    const report = await driveLocally(store, pool, watch);
    // There will be nothing to resume.
    const { failure } = report;
    const summary = conclude(
      failure ? { ...report, steps: undefined, failure: { ...failure, kind: "job" } } : report,
      {},
    );
    await onFinished?.({ job: program.jobs[report.resultJob ?? 0], report, throwaway: formats ?? {} });
    return { ...summary, outputs: [], rejected: undefined, notes: [], ...(await read(output)) };
  } finally {
    await pool.close();
    process.off("exit", remove);
    remove();
  }
}

async function filesIn(folder: string): Promise<Success["files"]> {
  return (await new Files().read<Success>(join(folder, SUCCESS_FILE)))?.files ?? [];
}

async function startOf(folder: string): Promise<RunSummary["sample"]> {
  const sample: { file: string; text: string }[] = [];
  let room = MAX_BYTES;
  for (const { name } of await filesIn(folder)) {
    const info = (await localStorage.stat(join(folder, name))) as FileInfo;
    const bytes = await readRange({ ...info, compression: compressionOf(name) }, 0, room);
    room -= bytes.length;
    sample.push({ file: name, text: bytes.toString() + (room === 0 ? "\n[cut off here]\n" : "") });
    if (room === 0) break;
  }
  return sample;
}
