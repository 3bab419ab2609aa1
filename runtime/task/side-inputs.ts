import type { SideInput } from "../../dsl/context.js";
import { readSchema } from "../../dsl/read-schema.js";
import { BadRecordError, MillraceError } from "../base/index.js";
import { copierOf, mapOfPairs } from "../codec/index.js";
import { inputFormatOf, type StepSettings, type WiredJob } from "../job/index.js";
import { placeOf } from "./calls/feed.js";
import type { PerProcess } from "./per-process.js";

type Pair = [unknown, unknown];

interface Reading {
  readonly perProcess: PerProcess;
  readonly params: unknown;
  readonly signal: AbortSignal;
  readonly onBlock: () => void;
}

/** The value of `ctx.side`. Nothing is read until it is asked for. */
export function sideInputsOf(
  job: WiredJob,
  settings: StepSettings,
  reading: Reading,
): Record<string, SideInput<unknown, unknown>> {
  const inputs = Object.entries(job.declaration.side ?? {}).map(([name, port]) => {
    const blocks = (): AsyncGenerator<Pair[]> => readBlocks(job, settings, name, reading);
    const readAll = async (): Promise<Pair[]> => {
      const read: Pair[][] = [];
      for await (const block of blocks()) read.push(block);
      return read.flat();
    };
    const load = async (): Promise<Map<unknown, unknown>> => {
      const [keys, values] = [readSchema(port.key, "key"), readSchema(port.value, "value")];
      // A transform may return an instance of any class, which cannot be copied.
      if ((keys.transform ?? values.transform) !== undefined) return mapOfPairs(keys, await readAll());
      const pairs = await reading.perProcess(`side ${name}`, readAll);
      // A copy, so that what one task changes cannot reach the next.
      const [copyKey, copyValue] = [copierOf(keys), copierOf(values)];
      return mapOfPairs(keys, pairs, ([key, value]) => [copyKey(key), copyValue(value)]);
    };
    let map: Promise<Map<unknown, unknown>> | undefined;
    const input: SideInput<unknown, unknown> = {
      async *[Symbol.asyncIterator]() {
        for await (const block of blocks()) yield* block;
      },
      toMap: () => (map ??= load()),
    };
    return [name, input];
  });
  return Object.fromEntries(inputs);
}

async function* readBlocks(
  job: WiredJob,
  settings: StepSettings,
  name: string,
  reading: Reading,
): AsyncGenerator<Pair[]> {
  const { format, options, key, value } = await inputFormatOf(job, settings, "side", name);
  const ctx = { encoding: settings.encoding, key, value, params: reading.params, signal: reading.signal };
  for (const split of settings.side[name]) {
    const source = await format.open(split, options, ctx);
    try {
      while (await source.fill()) {
        const block: Pair[] = [];
        while (source.next()) block.push([source.key(), source.value()]);
        reading.onBlock();
        yield block;
      }
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      const place = placeOf({ path: split.path, ...source.position() });
      throw new MillraceError(`The side input "${name}" has a bad record ${place}: ${error.message}`);
    } finally {
      await source.close();
    }
  }
}
