import type { KeySample } from "../job/index.js";

/** The encoded keys, in base64, at which the partitions after the first start. A hot key gets one to itself. */
export function chooseRanges(samples: readonly KeySample[], reducers: number): string[] {
  // As latin1, strings compare as their bytes do.
  const weights = new Map<string, number>();
  let left = 0;
  for (const [encoded, weight] of samples.flat()) {
    const key = atob(encoded);
    weights.set(key, (weights.get(key) ?? 0) + weight);
    left += weight;
  }
  const bounds: string[] = [];
  let filled = 0;
  for (const key of [...weights.keys()].sort()) {
    const weight = weights.get(key) as number;
    const partitionsLeft = reducers - bounds.length;
    if (filled > 0 && partitionsLeft > 1 && filled + weight / 2 > left / partitionsLeft) {
      bounds.push(btoa(key));
      left -= filled;
      filled = 0;
    }
    filled += weight;
  }
  return bounds;
}
