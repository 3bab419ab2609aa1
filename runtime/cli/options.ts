/** Flags that several commands share. */
import type { Command } from "commander";
import { UsageError } from "../base/index.js";

export function withPlace(command: Command): Command {
  return command
    .option(
      "--work-dir <path>",
      "where runs keep their files (default: $MILLRACE_WORK_DIR, or .millrace in the project)",
    )
    .option("--redis <url>", "the Redis of a fleet of workers (default: $MILLRACE_REDIS_URL)");
}

/** What a job reads. */
export function withInputs(command: Command): Command {
  return command
    .argument("<job>", "the folder of a job, a flow or a pipeline, a flow's file, or a built bundle")
    .option("-i, --input <[name=]path...>", "files, folders, globs, URLs or env:NAME")
    .option("--param <name=value>", "a parameter of the job; repeat for more", assignment)
    .option("--side <name=path>", "a side input; repeat for more", repeated)
    .option("--exclude <glob>", "input files to skip; repeat for more", repeated)
    .option("--encoding <label>", "the encoding of text inputs, such as gbk (default: as declared)");
}

export function withJson(command: Command): Command {
  return command.option("--json", "print the result as JSON, on standard output");
}

export function withDriving(command: Command): Command {
  return withJson(withPlace(command))
    .option(
      "--concurrency <n>",
      "tasks at once in a local run (default: one for each core)",
      wholeNumber("--concurrency"),
    )
    .option("--detach", "leave the run to the fleet, and print its id");
}

export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  millrace ${example}`).join("\n")}`);
}

export function wholeNumber(flag: string): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text)) return Number(text);
    throw new UsageError(`${flag} takes a whole number, not "${text}".`);
  };
}

/** For a flag that may be given many times. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** For `--param K=V`. */
function assignment(text: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const equals = text.indexOf("=");
  if (equals < 1) throw new UsageError(`--param takes NAME=VALUE, not "${text}".`);
  const name = text.slice(0, equals);
  if (Object.hasOwn(earlier, name)) {
    throw new UsageError(`--param ${name} is given more than once. A list is one value: --param '${name}=["a","b"]'.`);
  }
  return { ...earlier, [name]: text.slice(equals + 1) };
}
