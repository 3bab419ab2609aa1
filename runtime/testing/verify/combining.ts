/** Runs a job's combiner a chosen number of times, by moving it from the maps to just before the reducer. */

import type { Values } from "../../../dsl/context.js";
import { groupBy } from "../../base/index.js";
import { BinaryReader, BinaryWriter, canonical } from "../../codec/index.js";
import type { WiredJob, WiredShuffle, WiredStage } from "../../job/index.js";
import { GROUPED_IDENTITY } from "../../task/index.js";

type Entry = [key: unknown, value: unknown];
type Combine = (values: unknown[]) => unknown;

/** `usual` leaves it in the maps, as a run has it. */
export type Combining = "never" | "once" | "many" | "usual";

export function withCombining(job: WiredJob, combining: Combining): WiredJob {
  const { shuffle } = job;
  if (!shuffle?.combine || combining === "usual") return job;
  const uncombined = { ...job, shuffle: { ...shuffle, combine: undefined } };
  if (combining === "never") return uncombined;
  const reducer = job.reducer ?? GROUPED_IDENTITY;
  const run: WiredStage["run"] = (group, values, ctx) => {
    const entries = combined(shuffle, (values as Values<unknown, unknown>).entries(), combining);
    return reducer.run(
      group,
      { [Symbol.iterator]: () => entries.map(([, value]) => value).values(), entries: () => entries },
      ctx,
    );
  };
  return { ...uncombined, reducer: { ...reducer, run } };
}

/** A combiner sees whole keys, and their values in input order. */
function combined(shuffle: WiredShuffle, entries: Iterable<Entry>, combining: "once" | "many"): Entry[] {
  return [...groupBy(entries, ([key]) => canonical(key)).values()].map((same) => {
    const [key, values] = [same[0][0], same.map(([, value]) => value)];
    const combine: Combine = (some) =>
      some.length === 1 ? some[0] : throughCodec(shuffle, shuffle.combine?.(key, some));
    return [key, combining === "once" ? combine(values) : inUnevenRounds(values, combine)];
  });
}

/** Results are combined with other results and with raw values, on either side. */
function inUnevenRounds(values: unknown[], combine: Combine, leanLeft = true): unknown {
  if (values.length <= 2) return combine(values);
  const third = Math.floor(values.length / 3);
  const cut = leanLeft ? values.length - third : third;
  return combine([values.slice(0, cut), values.slice(cut)].map((part) => inUnevenRounds(part, combine, !leanLeft)));
}

function throughCodec({ value: codec }: WiredShuffle, value: unknown): unknown {
  const [writer, reader] = [new BinaryWriter(), new BinaryReader()];
  codec.write(writer, value);
  reader.open(writer);
  return codec.read(reader);
}
