import * as z from "zod";
import { declareOutput, type Output, type Schemas } from "../ports.js";

export type NothingOutputOptions = object;

export function toNothing<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodNull>(
  declared: Schemas<Key, Value> & NothingOutputOptions = {},
): Output<NoInfer<Key>, NoInfer<Value>, NothingOutputOptions> {
  return declareOutput<Key, Value, NothingOutputOptions>("nothing", declared, { key: z.null(), value: z.null() });
}
