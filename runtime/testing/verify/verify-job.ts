/** Runs one job's trials, and explains the first that gives another result. */
import { causesOf, messageOf, PartitionerError, redact } from "../../base/index.js";
import type { TestResult } from "../types.js";
import { compareCounters, compareOutputs, type Difference, showPair } from "./compare.js";
import { shrink } from "./shrink.js";
import { runMappers, runVaried, SplitGroupError, type Subject } from "./subject.js";
import { type Trial, trialsFor } from "./trials.js";

const MAX_SHOWN_RECORDS = 20;
const SPLITS_GROUP =
  "The partitioner splits a group, so several reducers each see a part of it. " +
  "It must depend on nothing but the key that it is given.";
const UNSTEADY_COUNTER =
  "The output is the same in every trial, but a counter is not, so a pipeline that reads it could take another way. " +
  "Count what is in the records, and not tasks, cache hits or values that a combiner may have merged.";

export interface Finding extends Difference {
  readonly trial: string;
  readonly cause: string;
  /** What the job threw in this trial, and not in the plain run. */
  readonly error?: string;
  /** The size of the smallest input found that shows the difference, and its first records. */
  readonly records: number;
  readonly input: readonly string[];
}

export interface JobVerdict {
  readonly job: string;
  /** For a job in a pipeline: the step that first ran it. */
  readonly step?: string;
  readonly records: number;
  /** The trials stop at the first whose output differs, since the later ones would only repeat it. */
  readonly trials: readonly { readonly name: string; readonly result: "same" | "different" | "skipped" }[];
  readonly finding?: Finding;
}

interface Deviation extends Difference {
  readonly kind: "output" | "counters" | "error" | "group";
  readonly error?: unknown;
}

/**
 * Rejects if the job fails in the plain run, whose result comes with the verdict unless there is a finding.
 * A counter that differs is the finding only if no trial's output does.
 */
export async function verifyJob(subject: Subject): Promise<{ verdict: JobVerdict; plain?: TestResult }> {
  const { declaration } = subject.job;
  const trials: JobVerdict["trials"][number][] = [];
  const verdict = { job: declaration.name, records: subject.records.length, trials };
  const plain = await runVaried(subject).catch((error) => (splitsGroup(error) ? undefined : Promise.reject(error)));
  let worst: { trial: Trial; deviation: Deviation } | undefined;
  for (const trial of trialsFor(subject.job, (subject.reducers ?? declaration.shuffle?.reducers) !== undefined)) {
    const deviation = await deviationIn(subject, trial, plain);
    // Certificates and signed requests fail under a wrong clock, through no fault of the job's.
    const skipped = trial.anotherDay && deviation?.kind === "error";
    trials.push({ name: trial.name, result: skipped ? "skipped" : deviation ? "different" : "same" });
    if (!deviation || skipped || (worst && deviation.kind === "counters")) continue;
    worst = { trial, deviation };
    if (deviation.kind !== "counters") break;
  }
  if (!worst) return { verdict, plain };
  return { verdict: { ...verdict, finding: await explain(subject, worst.trial, worst.deviation) } };
}

async function deviationIn(subject: Subject, trial: Trial, plain?: TestResult): Promise<Deviation | undefined> {
  try {
    return deviationOf(plain ?? (await runVaried(subject)), await runVaried(subject, trial));
  } catch (error) {
    return { kind: splitsGroup(error) ? "group" : "error", expected: [], found: [], error };
  }
}

function deviationOf(plain: TestResult, varied: TestResult): Deviation | undefined {
  const output = compareOutputs(plain, varied);
  if (output) return { kind: "output", ...output };
  const counters = compareCounters(plain, varied);
  return counters && { kind: "counters", ...counters };
}

async function explain(subject: Subject, trial: Trial, first: Deviation): Promise<Finding> {
  const { items: records, finding: deviation } = await shrink(subject.records, first, async (records) => {
    const fewer = { ...subject, records };
    // Fewer records may fail the plain run too, as when a join loses one side. That shows nothing.
    const plain = await runVaried(fewer).catch(() => undefined);
    if (!plain && first.kind !== "group") return undefined;
    const found = await deviationIn(fewer, trial, plain);
    return found?.kind === first.kind ? found : undefined;
  });
  const { expected, found, error } = deviation;
  const inputs = Object.keys(subject.job.inputs).length;
  return {
    trial: trial.name,
    cause: await causeOf(subject, trial, deviation),
    error: error === undefined ? undefined : redact(messageOf(error).replace(/\nTo set such records aside.*/, "")),
    records: records.length,
    input: records
      .slice(0, MAX_SHOWN_RECORDS)
      .map(({ input, pair }) => redact(`${inputs > 1 ? `${input}: ` : ""}${showPair(pair)}`)),
    expected: expected.map(redact),
    found: found.map(redact),
  };
}

async function causeOf(subject: Subject, trial: Trial, { kind, error }: Deviation): Promise<string> {
  if (kind === "group") return SPLITS_GROUP;
  if (kind === "counters") return UNSTEADY_COUNTER;
  if (error instanceof PartitionerError) return "The partitioner works only for some numbers of reducers.";
  if (subject.job.flow) return trial.cause("flow");
  if (!subject.job.shuffle) return trial.cause("mapper");
  const inMappers = async () => compareOutputs(await runMappers(subject), await runMappers(subject, trial));
  return trial.cause((await inMappers().catch(() => true)) ? "mapper" : "reducer");
}

function splitsGroup(error: unknown): boolean {
  return causesOf(error).some((cause) => cause instanceof SplitGroupError);
}
