import { outputsOf } from "../../dsl/job.js";
import { BadRecordError, MillraceError } from "../base/index.js";
import {
  type FileSplit,
  type Position,
  type ReadContext,
  rowSchemaOf,
  type Source,
  type Split,
} from "../formats/index.js";
import { type BoundInput, builtInFormat } from "./ports.js";
import { DATASET_FORMAT } from "./task.js";
import type { ColumnLoop, WiredJob } from "./wired-job.js";

/** Reads a whole intermediate file as the pairs that the job emitted to one of its outputs. */
export async function* readDatasetFile(
  job: WiredJob,
  output: string,
  path: string,
  bytes: number,
): AsyncGenerator<[unknown, unknown][]> {
  const [key, value] = (["key", "value"] as const).map((side) => ({
    ...rowSchemaOf(outputsOf(job.declaration)[output][side], side),
    ...job.outputs[output][side],
  }));
  const split = { path, start: 0, length: bytes, size: bytes } as FileSplit;
  const { input } = await builtInFormat(DATASET_FORMAT);
  yield* blocksOf(await input.open(split, {}, { key, value, params: {}, signal: new AbortController().signal }));
}

/**
 * The pairs of a source, a block at a time. It closes the source, but only after `explain` has seen an error.
 * `readAtOnce` may have a quicker way to the current block.
 */
export async function* blocksOf(
  source: Source,
  explain = (error: unknown) => error,
  readAtOnce?: () => [unknown, unknown][] | undefined,
): AsyncGenerator<[unknown, unknown][]> {
  try {
    while (await source.fill()) {
      const whole = readAtOnce?.();
      const block = whole ?? [];
      while (!whole && source.next()) block.push([source.key(), source.value()]);
      yield block;
    }
  } catch (error) {
    throw explain(error);
  } finally {
    await source.close();
  }
}

/** The pairs of an input's splits, in order. A bad record is an error, in which `label` names the input. */
export async function* blocksIn(
  { format, options, key, value, columns }: BoundInput,
  splits: readonly Split[],
  ctx: Pick<ReadContext, "encoding" | "params" | "signal">,
  label: string,
): AsyncGenerator<[unknown, unknown][]> {
  for (const split of splits) {
    const source = await format.open(split, options, { ...ctx, key, value });
    const explain = (error: unknown): unknown => {
      if (!(error instanceof BadRecordError)) return error;
      const place = placeOf({ path: split.path, ...source.position() });
      return new MillraceError(`${label} has a bad record ${place}: ${error.message}`);
    };
    yield* blocksOf(source, explain, columns && (() => pairsOfBatch(source, value, columns)));
  }
}

/** Undefined where the block must be read a record at a time, as it must to tell where a bad one is. */
function pairsOfBatch(source: Source, value: ReadContext["value"], loop: ColumnLoop): [unknown, unknown][] | undefined {
  const batch = source.batch?.(value, loop.fields);
  if (!batch) return undefined;
  const pairs: [unknown, unknown][] = [];
  const rows = { ...batch, row: 0, end: batch.count };
  try {
    void loop.each(rows, (key, value) => void pairs.push([key, value]), undefined);
  } catch (error) {
    if (error instanceof BadRecordError) return undefined;
    throw error;
  }
  return pairs;
}

export async function allPairs<Pair>(blocks: AsyncIterable<Pair[]> | Iterable<Pair[]>): Promise<Pair[]> {
  const read: Pair[][] = [];
  for await (const block of blocks) read.push(block);
  return read.flat();
}

/** Where a record or a group is, for a message. */
export function placeOf({
  path,
  key,
  line,
  offset,
  row,
}: Position & { readonly path?: string; readonly key?: string }): string {
  if (key !== undefined) return `on the key ${key}`;
  const position = Object.entries({ line, offset, row }).filter(([, value]) => value !== undefined);
  return [`in ${path}`, ...position.map((entry) => entry.join(" "))].join(", ");
}
