/**
 * Finds out whether a cut in a CSV file is inside quotes, without reading the file from its start.
 *
 * A line starts either a row or the rest of a cell whose line break was quoted or escaped. Each guess is followed from a
 * line before the cut. Nearly any quote makes them agree. Failing that, a guess is ruled out once its row passes the
 * limit on a row's size: if the file does have such a row, the task that owns it fails the run.
 */
import { readChunks } from "../shared/files/bytes.js";
import type { StoredFile } from "../shared/files/stored-file.js";
import { BLOCK_BYTES } from "../shared/lines/text-block.js";
import type { Dialect } from "./dialect.js";
import { isLineBreak, type QuoteState, QuoteTracker } from "./quote-tracker.js";

/** The state before the byte at `cut`. A row is known to start at `firstRow`. */
export async function stateAtCut(
  file: StoredFile,
  cut: number,
  firstRow: number,
  dialect: Dialect,
  maxRowBytes: number,
): Promise<QuoteState> {
  const guesses: QuoteState[] = dialect.quotes ? ["quoted"] : [];
  if (dialect.bareEscape !== undefined) guesses.push("unquoted", "escaped return");
  if (guesses.length === 0) return "rest of line";
  const reach = Math.min(BLOCK_BYTES, maxRowBytes);
  for (let window = reach; ; window = window > maxRowBytes ? 4 * window : maxRowBytes + 2 * reach) {
    const from = Math.max(firstRow, cut - window);
    const outside = new QuoteTracker(dialect, "row start");
    const inside = from === firstRow ? [] : guesses.map((state) => new QuoteTracker(dialect, state));
    let followed = 0;
    let aligned = from === firstRow;
    for await (const read of readChunks({ ...file, start: from, length: cut - from }, from, cut)) {
      const skipped: number = aligned ? 0 : read.findIndex((byte) => isLineBreak(byte, dialect)) + 1;
      aligned ||= skipped > 0;
      if (!aligned) continue;
      const bytes = read.subarray(skipped);
      for (const tracker of [outside, ...inside]) tracker.pass(bytes);
      followed += bytes.length;
    }
    if (!aligned && window > maxRowBytes) return "rest of line";
    const isRuledOut = ({ hasEndedRow }: QuoteTracker): boolean => !hasEndedRow && followed > maxRowBytes;
    if (aligned && inside.every((guess) => guess.state === outside.state || isRuledOut(guess))) return outside.state;
  }
}
