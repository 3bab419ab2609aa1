/** Reads records outside any task, for the program that called `read` or `run`. */
import type { ReadContext } from "../formats/index.js";
import { allPairs, type BoundInput, blocksIn } from "../job/index.js";
import type { RowReader } from "./run-types.js";

export type Blocks = AsyncIterable<unknown[]> | Iterable<unknown[]>;

export interface Reading extends Partial<Pick<ReadContext, "params" | "encoding" | "signal">> {
  readonly paths: readonly string[];
  readonly exclude?: readonly string[];
  readonly isKeyed: boolean;
}

const WHOLE_FILES = { wantedSplits: 1, minSplitBytes: 2 ** 40, maxSplitBytes: 2 ** 40 };

export async function* rowBlocks(input: BoundInput, reading: Reading): AsyncGenerator<unknown[]> {
  const { paths, exclude = [], params = {}, encoding, signal = new AbortController().signal, isKeyed } = reading;
  const { format, options, key, value } = input;
  signal.throwIfAborted();
  const splits = await format.plan(options, { paths, exclude, encoding, key, value, params, ...WHOLE_FILES });
  for await (const pairs of blocksIn(input, splits, { encoding, params, signal }, "The input")) {
    signal.throwIfAborted();
    yield pairs.map(([key, value]) => (isKeyed ? { key, value } : value));
  }
}

/** `open` is called for each pass over the rows. */
export function rowReader<Row>(open: () => Promise<Blocks>): RowReader<Row> {
  return {
    async *[Symbol.asyncIterator]() {
      for await (const block of await open()) for (const row of block) yield row as Row;
    },
    toArray: async () => allPairs(await open()) as Promise<Row[]>,
  };
}
