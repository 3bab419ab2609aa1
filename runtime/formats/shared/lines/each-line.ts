/** Passes over a file's lines without reading them as records. */
import { BadRecordError } from "../../../base/index.js";
import { openLines } from "./open.js";
import { endsAtLineBreaks, type LineOptions, type LineSplit } from "./options.js";

const NO_KEY = { read: () => null };
/** Counting lines delays the error that they are for, so it goes no further into a file than this. */
const MAX_COUNTED_BYTES = 2 ** 30;

/** Calls `visit` with the offset of each line of the split. */
export async function eachLine(split: LineSplit, options: LineOptions, visit: (offset: number) => void): Promise<void> {
  const reader = await openLines(split, options, { key: NO_KEY });
  try {
    while (await reader.fill()) while (nextEvenIfBad(reader)) visit(reader.block.offsetOf(reader.start));
  } finally {
    await reader.close();
  }
}

/** For `InputFormat.lineAt`. */
export async function lineAt(
  split: LineSplit,
  offset: number,
  options: LineOptions,
  ctx: { readonly encoding?: string },
): Promise<number | undefined> {
  if (!endsAtLineBreaks(options) || offset > MAX_COUNTED_BYTES) return undefined;
  const head: LineSplit = { ...split, start: 0, length: offset, lines: [0, offset] };
  let lines = 0;
  await eachLine(head, { ...options, encoding: ctx.encoding ?? options.encoding }, () => lines++);
  return lines;
}

/** A bad line counts, and is left for its task to report. */
function nextEvenIfBad(reader: { next(): boolean }): boolean {
  try {
    return reader.next();
  } catch (error) {
    if (error instanceof BadRecordError) return true;
    throw error;
  }
}
