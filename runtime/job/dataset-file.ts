import { outputsOf } from "../../dsl/job.js";
import { type FileSplit, rowSchemaOf, type Source } from "../formats/index.js";
import { builtInFormat } from "./ports.js";
import type { WiredJob } from "./wired-job.js";

/** Reads a whole intermediate file as the pairs that the job emitted to one of its outputs. */
export async function openStepFile(job: WiredJob, output: string, path: string, bytes: number): Promise<Source> {
  const [key, value] = (["key", "value"] as const).map((side) => ({
    ...rowSchemaOf(outputsOf(job.declaration)[output][side], side),
    ...job.outputs[output][side],
  }));
  const split = { path, start: 0, length: bytes, size: bytes } as FileSplit;
  return (await builtInFormat("intermediate")).input.open(
    split,
    {},
    { key, value, params: {}, signal: new AbortController().signal },
  );
}
