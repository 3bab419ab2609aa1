/**
 * Spreads a large compressed file over several tasks. Each decompresses it from its start, and takes only the records
 * that start in its share of the text. The text's length is a guess, on which only the balance depends: the shares meet
 * at fixed offsets, and the last runs to the end of the file, where the checksum is.
 */
import { orUndefined } from "../../../base/index.js";
import type { PlanContext } from "../../format.js";
import { loadCodec } from "../compression/index.js";
import { readRange } from "../files/bytes.js";
import type { FileSplit } from "../files/splits.js";
import { asStored } from "../files/stored-file.js";
import type { LineSplit } from "./options.js";

/** `n` shares decompress the file about `n / 2` times over. */
const MAX_SHARES = 64;
/** A guess at how much a compressed file grows when it is read. */
const USUAL_RATIO = 4;
/** A file that would be too small to share even at this ratio is not looked into. */
const HIGH_RATIO = 32;
/** The start of a file is tried in these lengths, until it gives enough text to judge by. */
const HEAD_BYTES = [1 << 19, 1 << 21, 1 << 23];
const ENOUGH_TEXT_BYTES = 1 << 21;

export function expandedBytes({ length, compression }: Pick<FileSplit, "length" | "compression">): number {
  return compression ? length * USUAL_RATIO : length;
}

/** A file gets a share for each slot that its part of the input stands for, so many files are left whole. */
export async function sharesOf(
  file: FileSplit,
  inputBytes: number,
  { slots = 1, minSplitBytes }: PlanContext,
): Promise<LineSplit[]> {
  const { size, compression, member, sequential } = file;
  const wanted = Math.min(MAX_SHARES, Math.round((slots * expandedBytes(file)) / inputBytes));
  if (!compression || member || sequential || wanted < 2 || size * HIGH_RATIO < 2 * minSplitBytes) return [file];
  const textBytes = await guessTextBytes(file, (await loadCodec(compression)).measure);
  const count = Math.min(wanted, Math.floor(textBytes / minSplitBytes));
  if (count < 2) return [file];
  const cut = (bytes: number, share: number): number => Math.floor((bytes * share) / count);
  return Array.from({ length: count }, (_, share) => ({
    ...file,
    start: cut(size, share),
    length: cut(size, share + 1) - cut(size, share),
    fromStart: true,
    lines: [cut(textBytes, share), share + 1 < count ? cut(textBytes, share + 1) - 1 : Number.MAX_SAFE_INTEGER],
  }));
}

/** 0 if there is no telling. Damage is left for the file's task to report. */
async function guessTextBytes(file: FileSplit, measure?: (head: Buffer) => number): Promise<number> {
  if (!measure) return 0;
  for (const length of HEAD_BYTES) {
    const head = await readRange(asStored(file), 0, length);
    const decoded = orUndefined(() => measure(head));
    if (decoded === undefined) break;
    if (decoded >= ENOUGH_TEXT_BYTES || head.length === file.size) return (decoded / head.length) * file.size;
  }
  return 0;
}
