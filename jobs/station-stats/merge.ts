import type { V2 } from "./generated/types.js";

export function merge(parts: Iterable<V2>): V2 {
  const all = { count: 0, min: Infinity, max: -Infinity, sum: 0 };
  for (const part of parts) {
    all.count += part.count;
    all.min = Math.min(all.min, part.min);
    all.max = Math.max(all.max, part.max);
    all.sum += part.sum;
  }
  return all;
}
