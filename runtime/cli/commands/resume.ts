import type { Command } from "commander";
import { type ResumeOptions, resume } from "../../api/index.js";
import { type FollowFlags, follow } from "../follow.js";
import { withDriving, withExamples } from "../options.js";

export function register(program: Command): void {
  const command = program
    .command("resume")
    .description("continue a run that stopped")
    .argument("<run>", "the run's id")
    .option("--new-code <job>", "go on with this job's source, keeping the finished steps whose code has not changed");
  withExamples(
    withDriving(command),
    "resume nightly-42",
    "resume nightly-42 --new-code jobs/nightly",
    "resume nightly-42 --redis redis://queue --detach",
  ).action(async (id: string, flags: ResumeOptions & FollowFlags) => {
    await follow(flags, (watch) => resume(id, { ...flags, ...watch }));
  });
}
