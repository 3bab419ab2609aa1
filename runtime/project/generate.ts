/** What `millrace generate` does, without its printing. */
import { join } from "node:path";
import { MillraceError, shownPath } from "../base/index.js";
import { type JobFolder, PIPELINE_FILE } from "./folders.js";
import { outdatedFiles, writeGenerated, writeScaffolds } from "./generated-files.js";
import { findJobFiles, loadJob } from "./load-job.js";

export interface GenerateOptions {
  /** Writes nothing, and counts stale code as a problem. */
  readonly check?: boolean;
  /** `false` leaves out the compiler. */
  readonly typeCheck?: boolean;
}

export interface GenerateReport {
  readonly jobs: number;
  readonly created: readonly string[];
  readonly updated: readonly string[];
  /** Each starts with its file, and with its line where there is one. */
  readonly problems: readonly string[];
}

/** One job's problem does not stop the others. */
export async function generate(folders: readonly JobFolder[], options: GenerateOptions = {}): Promise<GenerateReport> {
  const created: string[] = [];
  const updated: string[] = [];
  const problems: string[] = [];
  const orProblem = <Result>(work: Promise<Result>): Promise<Result | undefined> =>
    work.catch((error) => {
      if (!(error instanceof MillraceError)) throw error;
      problems.push(error.message);
      return undefined;
    });

  const jobFiles = new Set(
    (await Promise.all(folders.map((folder) => orProblem(findJobFiles(folder))))).flatMap((list) => list ?? []),
  );
  const jobs = (await Promise.all([...jobFiles].map((file) => orProblem(loadJob(file))))).filter(
    (job) => job !== undefined,
  );
  const entries = folders.filter(({ kind }) => kind === "pipeline").map(({ path }) => join(path, PIPELINE_FILE));
  for (const job of jobs) {
    if (job.workDir !== undefined) await writeGenerated(job);
    else if (options.check) {
      const stale = await outdatedFiles(job);
      problems.push(...stale.map(([path]) => `${shownPath(path)} is out of date. Run \`millrace generate\`.`));
      if (stale.length > 0) continue;
    } else {
      created.push(...(await writeScaffolds(job)));
      updated.push(...(await writeGenerated(job)));
    }
    entries.push(join(job.generated, "index.ts"));
  }
  problems.sort();
  const homes = new Map(jobs.map(({ generated, folder }) => [generated, folder]));
  if (options.typeCheck !== false && entries.length > 0)
    problems.push(...(await import("./type-check.js")).typeCheck(entries, homes));
  return { jobs: jobFiles.size, created, updated, problems };
}
