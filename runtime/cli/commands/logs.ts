import type { Command } from "commander";
import { logs } from "../../api/index.js";
import type { FollowFlags } from "../follow.js";
import { withExamples, withJson, withPlace } from "../options.js";
import { printJson, printLines } from "../print.js";

export function register(program: Command): void {
  const command = program
    .command("logs")
    .description("show what a run's tasks printed, and why any failed")
    .argument("<run>", "the run's id")
    .option("--task <id>", "only this task, such as m-00003");
  withExamples(withJson(withPlace(command)), "logs nightly-42", "logs nightly-42 --task r-00000").action(
    async (id: string, flags: FollowFlags & { readonly task?: string }) => {
      const found = (await logs(id, flags)).filter(({ task }) => task === (flags.task ?? task));
      if (flags.json) return printJson(found);
      if (found.length === 0) return printLines(["Nothing has been printed."], process.stderr);
      for (const { task, attempt, text } of found) {
        const label = `[${task}${attempt > 1 ? `, attempt ${attempt}` : ""}]`;
        printLines(
          text
            .replace(/\n$/, "")
            .split("\n")
            .map((line) => `${label} ${line}`),
        );
      }
    },
  );
}
