/** Jobs that run one stage of another, through its own shuffle codecs. */
import type { Values } from "../../dsl/context.js";
import { MAIN_INPUT, type ShuffleDeclaration } from "../../dsl/job.js";
import type { Input } from "../../dsl/ports.js";
import { UsageError } from "../base/index.js";
import type { KeyCodec } from "../codec/index.js";
import type { WiredInput, WiredJob } from "../job/index.js";

/** Pushes what the mappers of a job with a shuffle emit to `emitted`, in order. It takes one reducer. */
export function mappersAlone(job: WiredJob, emitted: [unknown, unknown][]): WiredJob {
  if (!job.shuffle) return job;
  const { key, value } = job.declaration.shuffle as ShuffleDeclaration;
  return {
    ...job,
    declaration: { ...job.declaration, shuffle: { key, value, reducers: 1 }, reduce: undefined },
    shuffle: { key: numbered(job.shuffle.key), value: job.shuffle.value },
    reducer: { run: (_key, values) => void emitted.push(...(values as Values<unknown, unknown>).entries()) },
  };
}

/** Its one input has the shuffle's schemas, and no format yet. */
export function reducerAlone(job: WiredJob): WiredJob {
  const { declaration, shuffle } = job;
  if (!shuffle) throw new UsageError(`The job "${declaration.name}" has no shuffle, and so no reducer.`);
  const { key, value } = declaration.shuffle as ShuffleDeclaration;
  const input: Input = {
    direction: "input",
    format: {},
    key,
    value,
    declared: { key: true, value: true },
    options: {},
  };
  return {
    ...job,
    declaration: { ...declaration, input, inputs: undefined, map: "identity" },
    inputs: { [MAIN_INPUT]: { key: {}, value: {} } as WiredInput },
    shuffle: { ...shuffle, combine: undefined },
  };
}

/** Starts each key with a rising number, so that sorting keeps the order in which they were written. */
function numbered(keys: KeyCodec<unknown, unknown>): KeyCodec<unknown, unknown> {
  let written = 0;
  return {
    write(writer, key) {
      writer.int(written++);
      const groupEnd = writer.length;
      keys.write(writer, key);
      return groupEnd;
    },
    read(reader) {
      reader.int();
      return keys.read(reader);
    },
    readGroup: (reader) => reader.int(),
  };
}
