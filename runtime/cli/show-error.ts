import { codeOf, failureOf, MillraceError, printable, redact, TransientError, UsageError } from "../base/index.js";
import { EXIT_FAILED, EXIT_USAGE } from "./exit.js";

/** Prints an error and returns the exit status for it. Only one that nobody expected gets its whole stack. */
export function showError(error: unknown): number {
  const expected =
    error instanceof MillraceError || error instanceof TransientError || /^E[A-Z]+$/.test(codeOf(error) ?? "");
  const { message, stack = [] } = failureOf(error);
  const own = error instanceof MillraceError ? error.message : message;
  const frames = stack.filter((frame) => !frame.includes("node_modules")).map((frame) => `\n    at ${frame}`);
  const text = expected || !(error instanceof Error) ? own + frames.join("") : (error.stack ?? message);
  process.stderr.write(`${printable(redact(text))}\n`);
  return error instanceof UsageError ? EXIT_USAGE : EXIT_FAILED;
}
