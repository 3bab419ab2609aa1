import type * as z from "zod";
import type { FileLayout, Input, Output, PartitionField } from "../ports.js";

interface Custom<Key extends z.ZodType, Value extends z.ZodType, Options extends object> {
  readonly key: Key;
  readonly value: Value;
  /** An `InputFormat` or `OutputFormat` of `millrace/formats`. The generated wiring checks it against the schemas. */
  readonly format: object;
  /** Handed to each of the format's methods. */
  readonly options?: Options;
}

const BOTH = { key: true, value: true };

/** Reads with a format of your own. */
export function fromCustom<Key extends z.ZodType, Value extends z.ZodType, Options extends object = object>(
  custom: Custom<Key, Value, Options>,
): Input<NoInfer<Key>, NoInfer<Value>, NoInfer<Options>> {
  return { ...custom, direction: "input", declared: BOTH, options: { ...(custom.options as Options) } };
}

/** Writes with a format of your own. */
export function toCustom<Key extends z.ZodType, Value extends z.ZodType, Options extends object = object>(
  custom: Custom<Key, Value, Options> & FileLayout<NoInfer<PartitionField<Key, Value>>>,
): Output<NoInfer<Key>, NoInfer<Value>, NoInfer<Options>> {
  return { ...custom, direction: "output", declared: BOTH, options: { ...(custom.options as Options) } };
}
