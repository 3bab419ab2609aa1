/**
 * Finds out whether a cut in a CSV file is inside quotes, without reading the file from its start.
 *
 * A line starts either a row or the rest of a quoted cell. Both guesses are followed from a line before the cut. Nearly
 * any quote makes them agree. Failing that, the second is ruled out once its cell passes the limit on a row's size: if
 * the file does have such a cell, the task that owns its row fails the run.
 */
import { openBytes, type StoredFile } from "../files/bytes.js";
import { BLOCK_BYTES } from "../lines/text-block.js";
import { isLineBreak, type QuoteState, QuoteTracker } from "./quote-tracker.js";
import type { Dialect } from "./row-scanner.js";

/** The state before the byte at `cut`. A row is known to start at `firstRow`. */
export async function stateAtCut(
  file: StoredFile,
  cut: number,
  firstRow: number,
  dialect: Dialect,
  maxRowBytes: number,
): Promise<QuoteState> {
  if (!dialect.quotes) return "unquoted";
  const chunk = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, cut - firstRow));
  const reach = Math.min(BLOCK_BYTES, maxRowBytes);
  for (let window = reach; ; window = window > maxRowBytes ? 4 * window : maxRowBytes + 2 * reach) {
    const from = Math.max(firstRow, cut - window);
    const outside = new QuoteTracker(dialect, "cell start");
    const inside = from === firstRow ? outside : new QuoteTracker(dialect, "quoted");
    let followed = 0;
    let aligned = from === firstRow;
    for await (const read of chunksOf(file, from, cut, chunk)) {
      const skipped: number = aligned ? 0 : read.findIndex(isLineBreak) + 1;
      aligned ||= skipped > 0;
      if (!aligned) continue;
      const bytes = read.subarray(skipped);
      for (const tracker of new Set([outside, inside])) tracker.pass(bytes);
      followed += bytes.length;
    }
    if (!aligned && window > maxRowBytes) return "long line";
    if (aligned && inside.state === outside.state) return outside.state;
    if (!inside.hasClosed && followed > maxRowBytes) return outside.state;
  }
}

async function* chunksOf(file: StoredFile, from: number, to: number, chunk: Buffer): AsyncGenerator<Buffer> {
  const stream = await openBytes({ ...file, start: from, length: to - from }, from);
  try {
    for (let at = from; at < to; at += chunk.length)
      yield chunk.subarray(0, await stream.read(chunk.subarray(0, to - at)));
  } finally {
    await stream.close();
  }
}
