/** Erases a job's own types, once the compiler has checked its functions against them. */
import type { InputFormat, OutputFormat } from "../formats/format.js";
import type { WiredStage } from "./wiring.js";

interface StageModule<Cleanup, SetupContext> {
  readonly setup?: (ctx: SetupContext) => unknown;
  readonly cleanup?: Cleanup;
  readonly [name: string]: unknown;
}

export function wireStage<Run, Cleanup, SetupContext>(
  run: Run,
  module: StageModule<Cleanup, SetupContext>,
): WiredStage {
  return { setup: module.setup, run, cleanup: module.cleanup } as WiredStage;
}

/** The generator has seen that the format has an input's methods. */
export function customInput(port: { readonly format: unknown }): InputFormat {
  return port.format as InputFormat;
}

export function customOutput(port: { readonly format: unknown }): OutputFormat {
  return port.format as OutputFormat;
}
