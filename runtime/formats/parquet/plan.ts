import type { ParquetInputOptions } from "../../../dsl/formats/parquet.js";
import { eachLimited } from "../../base/index.js";
import type { PlanContext } from "../format.js";
import { withoutFolderFields } from "../shared/fields/index.js";
import { type FileSplit, type InputFile, listFiles, wholeSplitOf } from "../shared/files/index.js";
import { readFooter } from "./footer.js";
import { placeOf, rowReaderOf } from "./row-reader.js";
import { groupTestOf } from "./statistics.js";

export interface ParquetSplit extends FileSplit {
  /** The first row group, and the one after the last. */
  readonly groups: readonly [from: number, to: number];
}

interface PlannedGroup {
  readonly start: number;
  readonly length: number;
  /** True if none of its rows can pass `where`. */
  readonly isSkipped: boolean;
}

/** Checks every file against the schema, and gives each split as many whole row groups as come nearest its size. */
export async function planRowGroups(options: ParquetInputOptions, ctx: PlanContext): Promise<ParquetSplit[]> {
  const files = await listFiles(ctx, options);
  const groups = await eachLimited(files, (file) => groupsOf(file, options, ctx));
  const skipped = groups.flat().reduce((sum, { length, isSkipped }) => sum + (isSkipped ? length : 0), 0);
  const total = files.reduce((sum, file) => sum + file.size, 0) - skipped;
  const even = Math.min(total / Math.max(1, ctx.wantedSplits), ctx.maxSplitBytes);
  const goal = options.splittable === false ? Number.POSITIVE_INFINITY : Math.max(even, ctx.minSplitBytes);
  return files.flatMap((file, index) => splitsOf(file, groups[index], goal));
}

async function groupsOf(file: InputFile, options: ParquetInputOptions, ctx: PlanContext): Promise<PlannedGroup[]> {
  const footer = await readFooter(file);
  const reader = rowReaderOf(file.path, footer, options, withoutFolderFields(ctx, file.path));
  const tests = (ctx.where ?? []).flatMap((test) => {
    const leaf = reader.flatLeaves[placeOf(test, reader)];
    return leaf ? groupTestOf(test, leaf, footer) : [];
  });
  const { leaves, chunkOf } = footer;
  return footer.row_groups.map(({ total_compressed_size: length }, group) => ({
    start: leaves.length === 0 ? 0 : chunkOf(group, leaves[0]).start,
    length: Number(length ?? leaves.reduce((sum, leaf) => sum + chunkOf(group, leaf).length, 0)),
    isSkipped: !tests.every((mayPass) => mayPass(group)),
  }));
}

/** A split ends at a group that is skipped, unless the file must stay in one split. */
function splitsOf(file: InputFile, groups: readonly PlannedGroup[], goal: number): ParquetSplit[] {
  const end = groups.findLastIndex(({ isSkipped }) => !isSkipped) + 1;
  const joins = ({ length, isSkipped }: PlannedGroup, before: number): boolean =>
    goal === Number.POSITIVE_INFINITY || (!isSkipped && before + length / 2 < goal);
  const splits: ParquetSplit[] = [];
  for (let from = 0, to = 0; from < end; from = to) {
    let { start, length, isSkipped } = groups[to++];
    if (isSkipped) continue;
    while (to < end && joins(groups[to], length)) length += groups[to++].length;
    splits.push({ ...wholeSplitOf(file), compression: undefined, start, length, groups: [from, to] });
  }
  return splits;
}

export function joinRowGroups(first: ParquetSplit, second: ParquetSplit): ParquetSplit | undefined {
  if (first.groups[1] !== second.groups[0]) return undefined;
  return { ...first, length: first.length + second.length, groups: [first.groups[0], second.groups[1]] };
}
