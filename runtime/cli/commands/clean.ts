import type { Command } from "commander";
import type { CleanOptions } from "../../run/operations.js";
import type { FollowFlags } from "../follow.js";
import { withExamples, withJson, withPlace } from "../options.js";
import { plural, printJson, printLines } from "../text.js";

export function register(program: Command): void {
  const command = program
    .command("clean")
    .description("remove what ended and failed runs have left behind")
    .option("--all", "also give up the runs that could be resumed, and forget those that have ended");
  withExamples(withJson(withPlace(command)), "clean", "clean --all --work-dir s3://data/work").action(
    async (flags: CleanOptions & FollowFlags) => {
      const cleaned = await (await import("../../run/operations.js")).clean(flags);
      if (flags.json) return printJson(cleaned);
      printLines([`Removed the files of ${plural(cleaned.removed.length, "run")}.`]);
      if (cleaned.kept.length > 0)
        printLines([`Kept, as they are active or can be resumed: ${cleaned.kept.join(", ")}`]);
    },
  );
}
