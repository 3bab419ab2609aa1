import type { Command } from "commander";
import { MillraceError, plural, shownPath } from "../../base/index.js";
import { type GenerateReport, loadGenerate, loadWatch, rootsOf, selectFolders } from "../../project/index.js";
import { withExamples } from "../options.js";

export function register(program: Command): void {
  const command = program
    .command("generate")
    .description("write each job's types, codecs and wiring, scaffold its missing functions, and type-check it")
    .argument(
      "[job...]",
      "folders of jobs, flows or pipelines, folders that hold them, or flows' files (default: jobs)",
    )
    .option("--check", "write nothing, and fail if generated code is out of date")
    .option("--watch", "do it again whenever a file of a job changes, or one that it imports");
  withExamples(
    command,
    "generate",
    "generate jobs/word-count --watch",
    "generate --check",
    "generate report.ts",
  ).action(async (names: string[], options: { check?: boolean; watch?: boolean }) => {
    const { generate } = await loadGenerate();
    const once = async () => print(await generate(selectFolders(names), options));
    if (!options.watch) return once();
    await (await loadWatch()).watchSources(rootsOf(names), async () => {
      await once().catch((error) => {
        if (!(error instanceof MillraceError)) throw error;
        console.error(error.message);
      });
      console.error("Watching for changes.");
    });
  });
}

/** Lists the files that changed, and throws the problems. */
export function print({ jobs, created, updated, problems }: GenerateReport): void {
  for (const path of created) console.error(`created ${shownPath(path)}`);
  for (const path of updated) console.error(`wrote   ${shownPath(path)}`);
  if (problems.length > 0) {
    throw new MillraceError(`${plural(problems.length, "problem")}:\n${problems.join("\n")}`);
  }
  console.error(jobs === 1 ? "1 job is up to date and type-checks." : `${jobs} jobs are up to date and type-check.`);
}
