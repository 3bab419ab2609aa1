import type { SideInput } from "../../dsl/context.js";
import type { WiredJob } from "../codec/wiring.js";
import { BadRecordError, MillraceError } from "../errors.js";
import { placeOf } from "./calls/failures.js";
import { Snapshots } from "./calls/snapshot.js";
import { inputFormatOf } from "./formats.js";
import type { RunSettings } from "./task.js";

type Pair = [unknown, unknown];

interface Reading {
  readonly params: unknown;
  readonly signal: AbortSignal;
  readonly onBlock: () => void;
}

/** What `toMap` last read for each side input of a job, so that the next task of this process need not read it. */
const loaded = new WeakMap<object, { readonly identity: string; readonly pairs: readonly Pair[] }>();

/** The value of `ctx.side`. Nothing is read until it is asked for. */
export function sideInputsOf(
  job: WiredJob,
  settings: RunSettings,
  reading: Reading,
): Record<string, SideInput<unknown, unknown>> {
  const inputs = Object.entries(job.side ?? {}).map(([name, wired]) => {
    const blocks = (): AsyncGenerator<Pair[]> => readBlocks(job, settings, name, reading);
    const load = async (): Promise<Map<unknown, unknown>> => {
      const identity = JSON.stringify([settings.side[name], settings.params, settings.encoding]);
      let pairs = loaded.get(wired)?.identity === identity ? loaded.get(wired)?.pairs : undefined;
      if (!pairs) {
        const read: Pair[][] = [];
        for await (const block of blocks()) read.push(block);
        pairs = read.flat();
        loaded.set(wired, { identity, pairs });
      }
      // A copy, so that what one task changes cannot reach the next.
      const copies = new Snapshots();
      const map = new Map<unknown, unknown>();
      for (const [key, value] of pairs) map.set(copies.of(key), copies.of(value));
      return map;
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
  settings: RunSettings,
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
