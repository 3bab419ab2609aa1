import { outputsOf } from "../../dsl/job.js";
import { type FileSplit, rowSchemaOf, type Source } from "../formats/index.js";
import { builtInFormat } from "./ports.js";
import { DATASET_FORMAT } from "./task.js";
import type { WiredJob } from "./wired-job.js";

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

/** The pairs of a source, a block at a time. It closes the source, but only after `explain` has seen an error. */
export async function* blocksOf(
  source: Source,
  explain = (error: unknown) => error,
): AsyncGenerator<[unknown, unknown][]> {
  try {
    while (await source.fill()) {
      const block: [unknown, unknown][] = [];
      while (source.next()) block.push([source.key(), source.value()]);
      yield block;
    }
  } catch (error) {
    throw explain(error);
  } finally {
    await source.close();
  }
}

export async function allPairs<Pair>(blocks: AsyncIterable<Pair[]> | Iterable<Pair[]>): Promise<Pair[]> {
  const read: Pair[][] = [];
  for await (const block of blocks) read.push(block);
  return read.flat();
}
