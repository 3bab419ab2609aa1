/** Range partitions: which parts of the input to sample. */
import type { Split, SplitSizes } from "../formats/index.js";
import type { Assignment, StepSettings } from "../job/index.js";

/** Sorted input shows one narrow range at each probe, so every partition needs several. */
const PROBES_PER_REDUCER = 8;
const MIN_PROBES = 128;
const MAX_PROBES = 8192;
const MIN_PROBE_BYTES = 4096;
const KEYS_PER_REDUCER = 128;
const MIN_KEYS = 4096;
const MAX_KEYS = 200_000;
/** Among this many partitions or more, those under a megabyte need no fine balance: the sample would cost more. */
const MANY_REDUCERS = 256;
const SMALL_PARTITION_BYTES = 2 ** 20;

/** Spreads probes evenly over the input's bytes. They depend on neither the slots nor the maps' splits. */
export async function planSamples(
  inputBytes: number,
  reducers: number,
  slots: number,
  split: (sizes: SplitSizes) => Promise<readonly Assignment[]>,
): Promise<{ samples: Assignment[] } & Pick<StepSettings, "sampling">> {
  const balanced = Math.min(reducers, Math.max(MANY_REDUCERS, Math.ceil(inputBytes / SMALL_PARTITION_BYTES)));
  const wantedSplits = clamp(balanced * PROBES_PER_REDUCER, MIN_PROBES, MAX_PROBES);
  const spacing = Math.max(1, Math.ceil(inputBytes / wantedSplits));
  const splitBytes = Math.max(MIN_PROBE_BYTES, spacing);
  const inputs = await split({ wantedSplits, minSplitBytes: splitBytes, maxSplitBytes: splitBytes });
  const probed = inputs.map(({ input, splits }) => ({ input, splits: spacedOut(splits, spacing) }));
  const keys = clamp(balanced * KEYS_PER_REDUCER, MIN_KEYS, MAX_KEYS);
  const samples = probed.flatMap(({ input, splits }) => {
    const each = Math.ceil(splits.length / slots);
    const tasks = Array.from({ length: slots }, (_, task) => splits.slice(task * each, (task + 1) * each));
    return tasks.filter((probes) => probes.length > 0).map((probes) => ({ input, splits: probes }));
  });
  return { samples, sampling: { probeBytes: spacing, keysPerProbe: Math.ceil(keys / wantedSplits) } };
}

/** One split for each `spacing` bytes, which passes over most of a crowd of small files. */
function spacedOut(splits: readonly Split[], spacing: number): Split[] {
  let untilNext = 0;
  return splits.filter(({ length }) => {
    untilNext -= length;
    if (untilNext >= 0 && length > 0) return false;
    untilNext = Math.max(0, untilNext + spacing);
    return true;
  });
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
