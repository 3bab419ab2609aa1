import type { Output } from "../../dsl/ports.js";
import { type FileSplit, rowSchemaOf, type Source } from "../formats/index.js";
import { decoderOf } from "./decoder.js";
import { builtInFormat } from "./ports.js";

/** Reads a whole intermediate file as the pairs that were emitted to `port`. */
export async function openStepFile(port: Output, path: string, bytes: number): Promise<Source> {
  const [key, value] = (["key", "value"] as const).map((side) => {
    const schema = rowSchemaOf(port[side], side);
    return { ...schema, ...decoderOf(schema) };
  });
  const split = { path, start: 0, length: bytes, size: bytes } as FileSplit;
  return (await builtInFormat("intermediate")).input.open(
    split,
    {},
    { key, value, params: {}, signal: new AbortController().signal },
  );
}
