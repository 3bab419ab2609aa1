import * as z from "zod";
import { copierOf } from "../codec/index.js";
import { type InputFormat, type RowSchema, type Split, sourceOfPairs } from "../formats/index.js";

export type Pair = readonly [key: unknown, value: unknown];

/** Reads arrays of pairs as if each were a file, cut into about `maps` splits. Pairs are parsed, unless `decoded`. */
export function memoryInput(
  files: Readonly<Record<string, readonly Pair[]>>,
  maps: number,
  decoded = false,
): InputFormat {
  const total = Object.values(files).reduce((sum, pairs) => sum + pairs.length, 0);
  const splitsOf = (path: string): Split[] => {
    const count = files[path].length;
    const splits = Math.min(count, Math.ceil((maps * count) / (total || 1)));
    const startOf = (index: number): number => Math.floor((index * count) / splits);
    return Array.from({ length: splits }, (_, index) => {
      return { path, start: startOf(index), length: startOf(index + 1) - startOf(index) };
    });
  };
  return {
    packs: () => maps === 1,
    plan: async () => Object.keys(files).flatMap(splitsOf),
    async open({ path, start, length }, _options, ctx) {
      const source = sourceOfPairs(
        files[path].slice(start, start + length),
        decoded ? { ...ctx, key: unparsed(ctx.key), value: unparsed(ctx.value) } : ctx,
      );
      return { ...source, position: () => ({ row: start + Number(source.position().row) }) };
    },
  };
}

/** Gives a copy, since a mapper may change what it gets. What a transform has made may be of any class, and is shared. */
function unparsed<Schema extends RowSchema>(schema: Schema): Schema {
  const copy = schema.tree.transform === undefined && copierOf(schema.tree);
  return { ...schema, zod: z.unknown().transform((value) => (copy ? copy(value) : value)) };
}
