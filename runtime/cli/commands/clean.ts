import type { Command } from "commander";
import { type CleanOptions, clean } from "../../api/index.js";
import { plural } from "../../base/index.js";
import type { FollowFlags } from "../follow.js";
import { withExamples, withJson, withPlace } from "../options.js";
import { printJson, printLines } from "../print.js";

export function register(program: Command): void {
  const command = program
    .command("clean")
    .description("remove what ended and failed runs have left behind, and empty the cache")
    .option("--all", "also give up the runs that could be resumed, and forget those that have ended");
  withExamples(withJson(withPlace(command)), "clean", "clean --all --work-dir s3://data/work").action(
    async (flags: CleanOptions & FollowFlags) => {
      const cleaned = await clean(flags);
      if (flags.json) return printJson(cleaned);
      printLines([
        `Removed the files of ${plural(cleaned.removed.length, "run")}${cleaned.cache ? ", and emptied the cache" : ""}.`,
      ]);
      if (cleaned.kept.length > 0)
        printLines([`Kept, as they are active or can be resumed: ${cleaned.kept.join(", ")}`]);
    },
  );
}
