import type { Command } from "commander";
import { explain, runs, status } from "../../api/index.js";
import { duration, percent, table } from "../../base/index.js";
import { describeStagesDone, hasFlow, type RunReport, type RunSummary } from "../../ledger/index.js";
import { stageBars } from "../display.js";
import type { FollowFlags } from "../follow.js";
import { withExamples, withJson, withPlace } from "../options.js";
import { printJson, printLines } from "../print.js";
import { counterLines, flowLines, stepLines, summaryLines } from "../summary.js";

const SHOWN_ATTEMPTS = 20;

export function register(program: Command): void {
  const command = program.command("status").description("list the runs, or show one").argument("[run]", "a run's id");
  withExamples(withJson(withPlace(command)), "status", "status nightly-42 --json").action(
    async (id: string | undefined, flags: FollowFlags) => {
      const found = await (id === undefined ? runs(flags) : status(id, flags));
      if (flags.json) printJson(found);
      else printLines(Array.isArray(found) ? listLines(found) : await detailLines(found));
    },
  );
}

function listLines(runs: readonly RunSummary[]): string[] {
  if (runs.length === 0) return ["There are no runs."];
  const rows = runs.map(({ runId, job, state, stages, steps, submittedAt, seconds }) => [
    runId,
    job,
    state,
    steps
      ? `steps ${steps.filter((step) => step.state === "succeeded").length}/${steps.length}`
      : hasFlow(stages)
        ? describeStagesDone(stages)
        : stages.map(({ name, done, tasks }) => `${name} ${done}/${tasks}`).join(", "),
    new Date(submittedAt).toISOString().replace(/\..*/, "Z"),
    duration(seconds),
  ]);
  return table([["RUN", "JOB", "STATE", "TASKS", "SUBMITTED", "TIME"], ...rows]);
}

async function detailLines(report: RunReport): Promise<string[]> {
  if (report.state === "succeeded") return [`Run ${report.runId}`, ...summaryLines(report)];
  const running = report.failure
    ? []
    : report.attempts.filter(({ state }) => state === "running").slice(0, SHOWN_ATTEMPTS);
  return [
    `Run ${report.runId} of ${report.job}: ${report.state}, ${duration(report.seconds)}`,
    ...stepLines(report),
    ...(report.steps ? [] : flowLines(report.stages)),
    ...stageBars(report.stages, process.stdout.columns),
    ...table(
      running.map(({ task, worker, fraction = 0, status = "" }) => [`  ${task}`, worker, percent(fraction), status]),
    ),
    ...counterLines(report),
    ...report.notes.map((note) => `Note: ${note}`),
    ...(report.failure ? [explain(report)] : []),
  ];
}
