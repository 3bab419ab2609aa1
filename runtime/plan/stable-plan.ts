/** How a run with `--cache` is cut into tasks: a file gets the same ones whatever the other files and the machine are. */

import { crc32 } from "node:zlib";
import { type JobDeclaration, stageOptionsOf } from "../../dsl/job.js";
import { type FileSplit, type Split, type SplitSizes, solidArchiveOf } from "../formats/index.js";
import { defaultReducersFor } from "./sizing.js";

const MB = 2 ** 20;
/** Stands for the number of slots, wherever a plan would follow that. */
export const STABLE_SLOTS = 8;
/** Maps write this many partitions, and each reducer takes a range of them. */
export const STABLE_PARTITIONS = 1024;
/** An input of more splits than this has its small files packed. */
const MAX_LONE_SPLITS = 1000;
const PACK_BYTES = 4 * MB;
const MEAN_PACK_FILES = 64;
/** No pack grows past this many times the mean. */
const MAX_PACK_FACTOR = 4;

export function stableSplitSizes(job: JobDeclaration, splitSize: number | undefined): SplitSizes {
  const waits = stageOptionsOf(job, "map").concurrency !== undefined;
  const bytes = splitSize ?? (waits ? MB : job.shuffle?.combine ? 64 * MB : 32 * MB);
  return { wantedSplits: 1, minSplitBytes: bytes, maxSplitBytes: bytes };
}

/** For a job with no number of reducers of its own. `partitions` is absent where the maps must know that number. */
export function stableReducers(job: JobDeclaration, inputBytes: number): { reducers: number; partitions?: number } {
  if ((job.shuffle?.partition ?? "hash") !== "hash")
    return { reducers: defaultReducersFor(job, 2 ** Math.ceil(Math.log2(inputBytes))) };
  return { reducers: Math.min(STABLE_PARTITIONS, defaultReducersFor(job, inputBytes)), partitions: STABLE_PARTITIONS };
}

/**
 * Content-defined chunking: whether a pack ends at a file follows from that file's hash and size alone, so a file that
 * comes, goes or changes disturbs only the pack around it. A dataset's paths differ by run, so its sizes are hashed.
 */
export function packStably(splits: readonly Split[], splitSize: number | undefined, isDataset: boolean): Split[][] {
  const packBytes = splitSize ?? (splits.length > MAX_LONE_SPLITS ? PACK_BYTES : 0);
  const weightOf = ({ length, size, sequential }: Split & Partial<FileSplit>): number =>
    length >= packBytes || length !== size || sequential ? 1 : Math.max(length / packBytes, 1 / MEAN_PACK_FILES);
  const packs: Split[][] = [];
  let [filled, isOpen] = [0, false];
  let lastArchive: string | undefined;
  for (const split of splits) {
    const weight = weightOf(split);
    const archive = solidArchiveOf(split as Partial<FileSplit>);
    const joins = archive === undefined ? isOpen && weight < 1 : archive === lastArchive;
    if (joins) packs[packs.length - 1].push(split);
    else packs.push([split]);
    filled = (joins ? filled : 0) + weight;
    const chance = crc32(isDataset ? String(split.length) : split.path) / 2 ** 32;
    isOpen = archive === undefined && chance >= weight && filled < MAX_PACK_FACTOR;
    lastArchive = archive;
  }
  return packs;
}
