/** Once the heap has grown, makes readers copy strings: a retained slice keeps its whole input block alive. */
import { slicing } from "../../dsl/ascii-slices.js";

const MAX_PINNED_BYTES = 48 * 2 ** 20;
/** Each block read is a call. */
const CALLS_A_LOOK = 32;

let calls = 0;

export function watchHeap(): void {
  if (++calls % CALLS_A_LOOK !== 0) return;
  const { used_heap_size: used, heap_size_limit: limit } = process.getBuiltinModule("node:v8").getHeapStatistics();
  slicing.copies = used > Math.min(MAX_PINNED_BYTES, limit / 3);
}
