/** `--sample`: runs a job on its first records in a temporary folder, and gives back the start of what it wrote. */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { outputsOf } from "../../dsl/job.js";
import { SUCCESS_FILE } from "../base/index.js";
import { type Success, sinksOn } from "../commit/index.js";
import { compressionOf, readRange } from "../formats/index.js";
import { Files, type RunSummary, type Watch } from "../ledger/index.js";
import { type Program, type Submission, submit } from "../plan/index.js";
import type { TaskPool } from "../pool/index.js";
import { type FileInfo, localStorage } from "../storage/index.js";
import { conclude } from "./conclude.js";
import { driveLocally } from "./drive.js";

const MAX_BYTES = 2 ** 20;

export async function runSample(
  program: Program,
  submission: Submission,
  pool: TaskPool,
  watch: Watch,
): Promise<RunSummary> {
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), "millrace-sample-")));
  const output = join(temporary, "output");
  // These are shown as JSON lines, and no database is touched.
  const unreadable = program.jobs
    .flatMap((job) => Object.entries(outputsOf(job.declaration)))
    .filter(([, { traits }]) => !traits?.isReadable);
  try {
    const store = await submit(
      {
        ...submission,
        address: { ...submission.address, workDir: join(temporary, "work") },
        options: { ...submission.options, output: { output } },
        outputFormats: Object.fromEntries(unreadable.map(([name]) => [name, "jsonl"])),
      },
      program,
      sinksOn(pool),
    );
    const report = await driveLocally(store, pool, watch);
    // There will be nothing to resume.
    const summary = conclude({ ...report, failure: report.failure && { ...report.failure, kind: "job" } }, {});
    return { ...summary, outputs: [], rejected: undefined, notes: [], sample: await startOf(output) };
  } finally {
    await pool.close();
    rmSync(temporary, { recursive: true, force: true });
  }
}

async function startOf(folder: string): Promise<RunSummary["sample"]> {
  const sample: { file: string; text: string }[] = [];
  let room = MAX_BYTES;
  for (const { name } of (await new Files().read<Success>(join(folder, SUCCESS_FILE)))?.files ?? []) {
    const info = (await localStorage.stat(join(folder, name))) as FileInfo;
    const bytes = await readRange({ ...info, compression: compressionOf(name) }, 0, room);
    room -= bytes.length;
    sample.push({ file: name, text: bytes.toString() + (room === 0 ? "\n[cut off here]\n" : "") });
    if (room === 0) break;
  }
  return sample;
}
