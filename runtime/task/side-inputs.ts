import type { SideInput } from "../../dsl/context.js";
import { readSchema } from "../../dsl/read-schema.js";
import { mapValues } from "../base/index.js";
import { copierOf, mapOfPairs } from "../codec/index.js";
import { allPairs, blocksIn, inputFormatOf, type StepSettings, type WiredJob } from "../job/index.js";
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
  return mapValues(job.declaration.side ?? {}, (port, name) => {
    async function* blocks(): AsyncGenerator<Pair[]> {
      const input = await inputFormatOf(job, settings, "side", name);
      const ctx = { encoding: settings.encoding, params: reading.params, signal: reading.signal };
      for await (const block of blocksIn(input, settings.side[name], ctx, `The side input "${name}"`)) {
        reading.onBlock();
        yield block;
      }
    }
    const readAll = (): Promise<Pair[]> => allPairs(blocks());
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
    return {
      [Symbol.asyncIterator]: () => itemsOf(blocks()),
      toMap: () => (map ??= load()),
    };
  });
}

/** As a generator with `yield*` would, with one promise an item in place of three. */
function itemsOf<Item>(blocks: AsyncGenerator<Item[]>): AsyncIterableIterator<Item> {
  let block: Item[] = [];
  let at = 0;
  let loading: Promise<boolean> | undefined;
  const load = async (): Promise<boolean> => {
    const { done, value } = await blocks.next();
    loading = undefined;
    [block, at] = [done ? [] : value, 0];
    return !done;
  };
  const items: AsyncIterableIterator<Item> = {
    [Symbol.asyncIterator]: () => items,
    next() {
      if (at < block.length) return Promise.resolve({ done: false, value: block[at++] });
      loading ??= load();
      return loading.then((hasMore) => (hasMore ? items.next() : { done: true, value: undefined }));
    },
    async return() {
      block = [];
      await blocks.return(undefined);
      return { done: true, value: undefined };
    },
  };
  return items;
}
