import { outputsOf } from "../../dsl/job.js";
import { type FileSplit, rowSchemaOf } from "../formats/index.js";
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
  const source = await input.open(split, {}, { key, value, params: {}, signal: new AbortController().signal });
  try {
    while (await source.fill()) {
      const block: [unknown, unknown][] = [];
      while (source.next()) block.push([source.key(), source.value()]);
      yield block;
    }
  } finally {
    await source.close();
  }
}
