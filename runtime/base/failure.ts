import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { codeOf, LostMapOutputError, MillraceError, messageOf } from "./errors.js";
import { packageRoot } from "./package-info.js";
import { redact } from "./redact.js";

/** Why an attempt or a run did not finish. */
export interface Failure {
  /**
   * `job`: trying again would not help. `passing`: it might. `lost`: a map must run again first.
   * `disk` and `interrupted` stop the run with all its work kept.
   */
  readonly kind: "job" | "passing" | "timeout" | "memory" | "lost" | "disk" | "interrupted";
  readonly message: string;
  /** The frames of the job's own code, innermost first, such as `map (jobs/a/mapper.ts:7:11)`. */
  readonly stack?: readonly string[];
  /** For `lost`: the map output. */
  readonly path?: string;
}

const MAX_MESSAGE_CHARS = 4000;
const MAX_FRAMES = 8;
const MAX_CAUSES = 8;
const OWN_CODE = pathToFileURL(join(packageRoot, "dist/")).pathname;

/** Its message is redacted, and only then cut short, so that no half of a secret is left. */
export function failureOf(error: unknown): Failure {
  const chain = causesOf(error);
  const message = redact(describe(chain)).slice(0, MAX_MESSAGE_CHARS);
  if (chain.some((link) => codeOf(link) === "ENOSPC" || codeOf(link) === "EDQUOT")) {
    return { kind: "disk", message: `A disk is full (${message}). Free some space, then resume the run.` };
  }
  if (error instanceof LostMapOutputError) return { kind: "lost", message, path: error.path };
  const stack = chain.map(userFrames).findLast((frames) => frames.length > 0);
  return { kind: error instanceof MillraceError ? "job" : "passing", message, stack };
}

/** The error, and then its chain of causes. */
export function causesOf(error: unknown): unknown[] {
  const chain = [error];
  for (let link = error; link instanceof Error && link.cause !== undefined && chain.length < MAX_CAUSES; ) {
    link = link.cause;
    chain.push(link);
  }
  return chain;
}

/** A message such as "fetch failed" says little without its causes. */
function describe(chain: readonly unknown[]): string {
  const complete = chain.length <= 2 && chain[0] instanceof MillraceError;
  if (complete) return messageOf(chain[0]);
  return chain.map(messageOf).reduce((text, cause) => (text.includes(cause) ? text : `${text}\nCaused by: ${cause}`));
}

function userFrames(error: unknown): string[] {
  const lines = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  return lines
    .flatMap((line) => /^\s+at (.*:\d+:\d+\)?)$/.exec(line)?.[1] ?? [])
    .filter((frame) => !/\bnode:|[/\\]generated[/\\]|node_modules[/\\]zod|[/\\]zod-[\da-f]{16}\.js/.test(frame))
    .filter((frame) => !frame.includes(OWN_CODE))
    .slice(0, MAX_FRAMES);
}
