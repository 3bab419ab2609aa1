import * as z from "zod";
import type { OptionsOf } from "../options.js";
import { type Declare, defineFormat } from "../ports.js";
import { textInputOptions } from "./text.js";

const options = () => ({
  ...textInputOptions(),
  /** What is between fields. A tab by default. */
  separator: z.string(),
});
export type KeyValueInputOptions = OptionsOf<typeof options>;

/** Lines as `to.text` writes them: the key's fields and then the value's. The last field takes the rest of the line. */
export const fromKeyValue: Declare<"input", z.ZodString, z.ZodString, KeyValueInputOptions> = defineFormat("input", {
  name: "key-value",
  options: options,
  key: () => z.string(),
  value: () => z.string(),
});
