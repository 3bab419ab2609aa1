import { sourceOfPairs } from "../formats/custom/pairs-source.js";
import type { InputFormat, Split } from "../formats/format.js";

export type Pair = readonly [key: unknown, value: unknown];

/** Reads arrays of pairs as if each were a file, cut into `maps` splits. Each pair is checked against the schemas. */
export function memoryInput(files: Readonly<Record<string, readonly Pair[]>>, maps: number): InputFormat {
  const splitsOf = (path: string): Split[] => {
    const count = files[path].length;
    const splits = Math.min(maps, count);
    const startOf = (index: number): number => Math.floor((index * count) / splits);
    return Array.from({ length: splits }, (_, index) => {
      return { path, start: startOf(index), length: startOf(index + 1) - startOf(index) };
    });
  };
  return {
    packs: () => maps === 1,
    plan: async () => Object.keys(files).flatMap(splitsOf),
    async open({ path, start, length }, _options, ctx) {
      const source = sourceOfPairs(files[path].slice(start, start + length), ctx);
      return { ...source, position: () => ({ row: start + Number(source.position().row) }) };
    },
  };
}
