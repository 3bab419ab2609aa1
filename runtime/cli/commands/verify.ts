import { once } from "node:events";
import type { Command } from "commander";
import { MillraceError, plural, table } from "../../base/index.js";
import { type Finding, type JobVerdict, type VerifyOptions, verify } from "../../testing/index.js";
import { EXIT_FAILED, exitWhenWritten, expectNoExit } from "../exit.js";
import { wholeNumber, withExamples, withInputs, withJson } from "../options.js";
import { printJson, printLines } from "../print.js";

interface Flags extends Omit<VerifyOptions, "job" | "params"> {
  readonly param?: Readonly<Record<string, string>>;
  readonly json?: boolean;
}

export function register(program: Command): void {
  const command = withInputs(program.command("verify"))
    .description("check on a sample that a job's result does not depend on how it is run")
    .usage("<job> --input <path...> [options]")
    .option("--max-bad-records <n>", "above 0, pass over bad records", wholeNumber("--max-bad-records"))
    .option("--sample <n>", "the records to take from each input (default: 1000)", wholeNumber("--sample"))
    .option("--reducers <n>", "keep to this number of reducers", wholeNumber("--reducers"));
  withExamples(
    withJson(command),
    "verify jobs/word-count --input books/",
    "verify jobs/join --input customers=c.csv --input orders=orders/ --sample 5000",
  ).action(async (job: string, { param, json, ...flags }: Flags) => {
    expectNoExit();
    // The job runs in this process, many times over, and standard output is for the result alone.
    for (const name of ["log", "info", "debug"] as const) console[name] = () => {};
    const stuck = async (): Promise<never> => {
      await once(process, "beforeExit");
      throw new MillraceError("The job awaits something that never ends.");
    };
    try {
      const report = await Promise.race([verify({ ...flags, job, paramTexts: param }), stuck()]);
      if (json) printJson(report);
      else printLines(report.jobs.flatMap(verdictLines));
      if (!report.passed) process.exitCode = EXIT_FAILED;
    } catch (error) {
      process.exitCode = (await import("../show-error.js")).showError(error);
    }
    exitWhenWritten();
  });
}

function verdictLines({ job, step, records, trials, finding }: JobVerdict): string[] {
  return [
    `${job}${step === undefined ? "" : ` (step ${step})`}, run on ${plural(records, "record")}:`,
    ...table(trials.map(({ name, result }) => [`  ${name}`, result])),
    ...(finding ? findingLines(job, finding) : [`${job} passed.`]),
  ];
}

function findingLines(job: string, { trial, cause, error, records, input, expected, found }: Finding): string[] {
  const list = (title: string, lines: readonly string[]): string[] => [
    title,
    ...(lines.length > 0 ? lines : ["(nothing)"]).map((line) => `  ${line}`),
  ];
  const more = records > input.length ? [`and ${records - input.length} more`] : [];
  return [
    "",
    ...list(`The smallest input found that shows it has ${plural(records, "record")}:`, [...input, ...more]),
    ...(error === undefined
      ? [...list("Only a plain run gives:", expected), ...list(`Only a run ${trial} gives:`, found)]
      : list(`A run ${trial} fails:`, error.split("\n"))),
    "",
    `${job} failed. Likely cause: ${cause}`,
  ];
}
