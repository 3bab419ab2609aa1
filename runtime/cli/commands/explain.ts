import type { Command } from "commander";
import { type ExplainOptions, loadExplain } from "../../api/index.js";
import { exitWhenWritten, expectNoExit } from "../exit.js";
import { withExamples, withInputs } from "../options.js";
import { printLines } from "../print.js";

interface Flags extends Omit<ExplainOptions, "job" | "paramTexts"> {
  readonly param?: Readonly<Record<string, string>>;
}

export function register(program: Command): void {
  const command = withInputs(program.command("explain"))
    .description("show a flow's stages, the columns and tests at each input, and its joins; nothing is run")
    .usage("<job> [--input <path...>] [options]");
  withExamples(
    command,
    "explain report.ts",
    "explain jobs/revenue --input sales=sales/ --input shops=shops.csv --param since=2027-01-01",
  ).action(async (job: string, { param, ...flags }: Flags) => {
    expectNoExit();
    // The job's modules are loaded here, and standard output is for the result alone.
    for (const name of ["log", "info", "debug"] as const) console[name] = (...values) => console.error(...values);
    try {
      printLines(await (await loadExplain()).explainPlan({ ...flags, job, paramTexts: param }));
    } catch (error) {
      process.exitCode = (await import("../show-error.js")).showError(error);
    }
    exitWhenWritten();
  });
}
