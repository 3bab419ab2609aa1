import { sep } from "node:path";
import { MillraceError, redact } from "../base/index.js";
import { isActive, type RunReport, type RunSummary, summaryOf } from "../ledger/index.js";
import { type DriveOptions, workDirOf } from "../plan/index.js";

/** A run ended without its output. */
export class RunFailedError extends MillraceError {
  override name = "RunFailedError";

  constructor(readonly summary: RunSummary) {
    super(explain(summary));
  }
}

/** Throws unless the run has succeeded, or has been left to a fleet. */
export function conclude(report: RunReport, { detach }: DriveOptions): RunSummary {
  const summary = summaryOf(report);
  if (report.state === "succeeded" || (detach && isActive(report.state))) return summary;
  throw new RunFailedError(summary);
}

/** Why a run did not succeed, and what can be done. */
export function explain({ runId, state, failure, workDir, fleet, steps }: RunSummary): string {
  if (state === "cancelled") return `Run ${runId} was cancelled.`;
  if (!failure) return `Run ${runId} has been resumed by another command, which now drives it.`;
  const { kind, message, stack = [], task, attempt = 1, worker } = failure;
  const where = [task && `task ${task}`, attempt > 1 && `attempt ${attempt}`, fleet && worker && `worker ${worker}`];
  const place = where.filter(Boolean).join(", ");
  const [first, ...rest] = redact(message).split("\n");
  const frames = stack.map((frame) => `    at ${frame.replace(`${process.cwd()}${sep}`, "")}`);
  const lines = [
    first,
    ...frames,
    ...rest,
    `Run ${runId} ${state === "failed" ? "failed" : "stopped"}${place && ` in ${place}`}.`,
  ];
  const flags = `${workDir === workDirOf({}) ? "" : ` --work-dir ${workDir}`}${fleet ? " --redis URL" : ""}`;
  if (kind !== "job" && kind !== "memory") {
    lines.push(`To go on from where it stopped: millrace resume ${runId}${flags}`);
  } else if (steps?.some((step) => step.state === "succeeded")) {
    lines.push(`To keep the finished steps after a fix: millrace resume ${runId} --new-code JOB${flags}`);
  }
  return lines.join("\n");
}
