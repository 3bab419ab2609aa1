/** Erases a job's own types, once the compiler has checked its functions against them. */
import { isGeneratorFunction } from "node:util/types";
import { UsageError } from "../base/index.js";
import { type InputFormat, type OutputFormat, withFieldRules } from "../formats/index.js";
import type { WiredStage } from "./wired-job.js";

interface StageModule<Cleanup, SetupContext> {
  readonly setup?: (ctx: SetupContext) => unknown;
  readonly cleanup?: Cleanup;
  readonly [name: string]: unknown;
}

export function wireStage<Run, Cleanup, SetupContext>(
  run: Run,
  module: StageModule<Cleanup, SetupContext>,
): WiredStage {
  // Ignoring one of these would lose its work without a word.
  const misspelt = Object.keys(module).find((name) => /^(set|clean)_?up$/i.test(name) && !/^[a-z]+$/.test(name));
  if (misspelt) throw new UsageError(`A mapper or reducer exports ${misspelt}. The names are setup and cleanup.`);
  if ([run, module.cleanup].some(isGeneratorFunction)) {
    throw new UsageError(
      "A mapper or reducer is a generator function, which would never run. Call ctx.emit in place of yield.",
    );
  }
  return { where: module.where, setup: module.setup, run, cleanup: module.cleanup } as WiredStage;
}

export function isPromise(result: unknown): result is PromiseLike<unknown> {
  return typeof (result as PromiseLike<unknown> | null | undefined)?.then === "function";
}

/** The generator has seen that the format has an input's methods. */
export function customInput(port: { readonly format: unknown }): InputFormat {
  return withFieldRules(port.format as InputFormat);
}

export function customOutput(port: { readonly format: unknown }): OutputFormat {
  return port.format as OutputFormat;
}
