import type { Command } from "commander";
import { shownPath } from "../../project/files.js";
import { withExamples } from "../options.js";
import { print } from "./generate.js";

export function register(program: Command): void {
  const command = program
    .command("new")
    .description("add a job that counts its input's records, to be edited into your own")
    .argument("<name>", "the job's name in jobs/, or a path for its folder")
    .option(
      "--from <file>",
      "draft the input's schema from a sample: text, CSV, JSON lines, Parquet or a SequenceFile",
    );
  withExamples(command, "new top-urls", "new sales --from data/sales.csv").action(
    async (name: string, options: { from?: string }) => {
      const { newJob, newJobFolder } = await import("../../project/new-job.js");
      const folder = newJobFolder(name);
      print(await newJob(folder, options.from));
      console.error(
        `\nEdit ${shownPath(folder)}/job.ts and its functions, run \`millrace generate\`, and try it:\n` +
          `  millrace run ${shownPath(folder)} --input ${options.from ?? "FILE"} --sample 100`,
      );
    },
  );
}
