import type { Command } from "commander";
import { resume } from "../../api/index.js";
import type { DriveOptions } from "../../plan/index.js";
import { type FollowFlags, follow } from "../follow.js";
import { withDriving, withExamples } from "../options.js";

export function register(program: Command): void {
  const command = program
    .command("resume")
    .description("continue a run that stopped, with the code and the plan that it started with")
    .argument("<run>", "the run's id");
  withExamples(withDriving(command), "resume nightly-42", "resume nightly-42 --redis redis://queue --detach").action(
    async (id: string, flags: DriveOptions & FollowFlags) => {
      await follow(flags, (watch) => resume(id, { ...flags, ...watch }));
    },
  );
}
