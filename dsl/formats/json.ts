import * as z from "zod";
import { dateOrderOption, encodingOption, fileInputOptions, type OptionsOf } from "../options.js";
import { type Declare, type Default, defineFormat } from "../ports.js";

const options = () => ({
  ...fileInputOptions(),
  ...encodingOption(),
  ...dateOrderOption(),
  /** A longer record fails the run. 64 MiB by default. */
  maxRecordBytes: z.number(),
});
export type JsonInputOptions = OptionsOf<typeof options>;

/** Reads the items of a JSON array, or values one after another. The key is a record's byte offset, unless declared. */
export const fromJson: Declare<"input", Default<z.ZodInt>, never, JsonInputOptions> = defineFormat("input", {
  name: "json",
  options: options,
  key: () => z.int(),
  keyIsPosition: true,
  readsByName: true,
});
