import { expect } from "vitest";
import * as z from "zod";
import { decimal, from } from "../../../dsl/index.js";
import { type DraftOptions, declarationSource, draftInput } from "../../../runtime/formats/infer/draft-input.js";
import { read } from "./support.js";

/** Reads an input with the declaration drafted from it, which must leave no bad record. */
export async function drafted(path: string, given?: DraftOptions) {
  const draft = await draftInput(path, given);
  const source = declarationSource(draft);
  const { format, key, value, options } = new Function("decimal", "from", "z", `return ${source}`)(decimal, from, z);
  const { input } = await import(`../../../runtime/formats/${format}/index.ts`);
  const { values, bad } = await read(input, path, {
    ...options,
    value,
    ...(draft.key && { key }),
  });
  expect(bad).toEqual([]);
  return { source, values };
}
