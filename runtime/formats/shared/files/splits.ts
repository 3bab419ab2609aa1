import { eachLimited } from "../../../base/index.js";
import { type Block, storageFor } from "../../../storage/index.js";
import type { PlanContext, Split } from "../../format.js";
import { recogniseCompression } from "../compression/index.js";
import { readHead } from "./bytes.js";
import { addressOf } from "./env-path.js";
import { type InputFile, type ListContext, type ListOptions, listFiles } from "./list.js";
import { asStored, type StoredFile } from "./stored-file.js";

/** A split may be this much larger than the others, so that no tiny one is left over. */
export const SPLIT_SLOP = 1.1;

/** `start` and `length` count stored bytes. `planFiles` never cuts a compressed or sequential file. */
export interface FileSplit extends Split, Omit<StoredFile, keyof Split> {}

export type SplitSizes = Pick<PlanContext, "wantedSplits" | "minSplitBytes" | "maxSplitBytes" | "slots">;

export interface SplitOptions extends Omit<ListOptions, "anyNamed"> {
  /** For formats that compress inside the file, whatever its extension. */
  readonly ignoreExtension?: boolean;
}

export interface PlannedFile {
  readonly splits: FileSplit[];
  /** How the file starts, if it has several splits. */
  readonly head?: Buffer;
}

export async function planFileSplits(ctx: ListContext & SplitSizes, options: SplitOptions = {}): Promise<FileSplit[]> {
  return (await planFiles(ctx, options)).flatMap(({ splits }) => splits);
}

/** A file that would be cut is first read to see if it is compressed. The task of any other sees that for itself. */
export async function planFiles(ctx: ListContext & SplitSizes, options: SplitOptions): Promise<PlannedFile[]> {
  const listed = await listFiles(ctx, options);
  const files = options.ignoreExtension ? listed.map(asStored) : listed;
  return eachLimited(await splitFiles(files, ctx, options.splittable), async (splits) => {
    const [first] = splits;
    if (splits.length === 1 || !first.sniff) return { splits };
    const head = await readHead(first);
    const compression = await recogniseCompression(head);
    return compression
      ? { splits: [{ ...first, length: first.size, compression }] }
      : { splits: splits.map(asStored), head };
  });
}

/**
 * The splits of each file, by Hadoop's rule.
 * The size of a split is the least of goal, maximum and block size, but at least the minimum.
 */
export async function splitFiles(
  files: readonly InputFile[],
  sizes: SplitSizes,
  splittable = true,
): Promise<FileSplit[][]> {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  const goal = Math.min(Math.floor(total / Math.max(1, sizes.wantedSplits)), sizes.maxSplitBytes);
  const blocks = await eachLimited(files, locateBlocks);
  return files.map((file, index) => {
    const splits: FileSplit[] = [];
    const cut = !file.compression && !file.sequential && splittable;
    const wanted = Math.floor(Math.max(1, sizes.minSplitBytes, Math.min(goal, file.blockSize ?? goal)));
    const size = cut ? wanted : Number.POSITIVE_INFINITY;
    const own = blocks[index] ?? [];
    // Splits smaller than a block are cut from each block alone, so that one host has all of each.
    const ends = own.length > 0 && size < Number(file.blockSize) ? own.slice(1).map((block) => block.start) : [];
    let start = 0;
    let blockIndex = 0;
    for (const end of [...ends, file.size]) {
      do {
        const length = (end - start) / size > SPLIT_SLOP ? size : end - start;
        while (own[blockIndex + 1]?.start <= start) blockIndex++;
        const [split, block] = [splitOf(file, start, length), own[blockIndex]];
        splits.push(block ? { ...split, hosts: block.hosts, cachedHosts: block.cachedHosts } : split);
        start += length;
      } while (start < end);
    }
    return splits;
  });
}

export function wholeSplitOf(file: InputFile): FileSplit {
  return splitOf(file, 0, file.size);
}

function splitOf(file: InputFile, start: number, length: number): FileSplit {
  const { path, size, version, compression, sniff, sequential, member } = file;
  return { path, start, length, size, version, compression, sniff, sequential, member };
}

async function locateBlocks(file: InputFile): Promise<Block[] | undefined> {
  if (file.blockSize === undefined || file.size === 0) return undefined;
  const path = addressOf(file.path);
  return (await storageFor(path)).blocks?.({ ...file, path });
}

export function joinRanges<Range extends Split>(first: Range, second: Range): Range | undefined {
  return first.start + first.length === second.start ? { ...first, length: first.length + second.length } : undefined;
}
