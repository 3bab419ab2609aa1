import type { Command } from "commander";
import { cancelById } from "../../api/index.js";
import type { FollowFlags } from "../follow.js";
import { withExamples, withJson, withPlace } from "../options.js";
import { printJson, printLines } from "../print.js";

export function register(program: Command): void {
  const command = program
    .command("cancel")
    .description("end a run for good, and remove what it has written")
    .argument("<run>", "the run's id");
  withExamples(withJson(withPlace(command)), "cancel nightly-42").action(async (id: string, flags: FollowFlags) => {
    const summary = await cancelById(id, flags);
    if (flags.json) printJson(summary);
    else printLines([`Run ${id} is ${summary.state}, and its files are removed.`]);
  });
}
