import * as z from "zod";
import { encodingOption, fileInputOptions, type OptionsOf } from "../options.js";
import { type Declare, defineFormat } from "../ports.js";

const options = () => ({
  ...fileInputOptions(),
  ...encodingOption(),
  /** A file that is longer, once decompressed, is a bad record. 256 MB by default. */
  maxFileBytes: z.number(),
});
export type WholeFileInputOptions = OptionsOf<typeof options>;

/** One record a file. The key is its path, and the value its text or, with `z.instanceof(Uint8Array)`, its bytes. */
export const fromWholeFile: Declare<"input", z.ZodString, z.ZodString, WholeFileInputOptions> = defineFormat("input", {
  name: "whole-file",
  options: options,
  key: () => z.string(),
  value: () => z.string(),
});
