import type { ParquetInputOptions } from "../../../dsl/formats/parquet.js";
import { eachLimited } from "../../base/index.js";
import type { PlanContext } from "../format.js";
import { withoutFolderFields } from "../shared/fields/index.js";
import { type FileSplit, type InputFile, listFiles, wholeSplitOf } from "../shared/files/index.js";
import { readFooter, startOfChunk } from "./footer.js";
import type { ColumnMetaData, RowGroup } from "./library.js";
import { rowReaderOf } from "./row-reader.js";

export interface ParquetSplit extends FileSplit {
  /** The first row group, and the one after the last. */
  readonly groups: readonly [from: number, to: number];
}

/** Checks every file against the schema, and gives each split as many whole row groups as come nearest its size. */
export async function planRowGroups(options: ParquetInputOptions, ctx: PlanContext): Promise<ParquetSplit[]> {
  const files = await listFiles(ctx, options);
  const total = files.reduce((sum, file) => sum + file.size, 0);
  const even = Math.min(total / Math.max(1, ctx.wantedSplits), ctx.maxSplitBytes);
  const goal = options.splittable === false ? Number.POSITIVE_INFINITY : Math.max(even, ctx.minSplitBytes);
  const planned = await eachLimited(files, async (file) => {
    const footer = await readFooter(file);
    rowReaderOf(file.path, footer, options, withoutFolderFields(ctx, file.path));
    return splitsOf(file, footer.row_groups, goal);
  });
  return planned.flat();
}

export function chunksOf({ columns }: RowGroup): ColumnMetaData[] {
  return columns.flatMap(({ meta_data: chunk }) => chunk ?? []);
}

function splitsOf(file: InputFile, groups: readonly RowGroup[], goal: number): ParquetSplit[] {
  const sizes = groups.map((group) =>
    chunksOf(group).reduce((sum, chunk) => sum + Number(chunk.total_compressed_size), 0),
  );
  const splits: ParquetSplit[] = [];
  for (let from = 0, to = 0; from < groups.length; from = to) {
    let length = sizes[to++];
    while (to < groups.length && length + sizes[to] / 2 < goal) length += sizes[to++];
    const [first] = chunksOf(groups[from]);
    const start = first === undefined ? 0 : startOfChunk(first);
    splits.push({ ...wholeSplitOf(file), compression: undefined, start, length, groups: [from, to] });
  }
  return splits;
}
