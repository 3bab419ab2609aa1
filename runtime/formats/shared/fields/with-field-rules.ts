/** The rules that tie a schema's fields to a file's columns and folders, the same for every file format. */

import { columnOf } from "../../../../dsl/columns.js";
import { UNKNOWN_NODE } from "../../../../dsl/combine-nodes.js";
import { BadRecordError } from "../../../base/index.js";
import { type CellReader, matchNames } from "../../../codec/index.js";
import type { InputFormat, PlanContext, ReadContext, Split } from "../../format.js";
import { keyOriginOf } from "../columns.js";
import { DamagedDataError } from "../compression/codec.js";
import { wholeSplitOf } from "../files/splits.js";
import { checkNullableFields, contextToLookWith } from "./check-nullable.js";
import type { FieldsFormat } from "./fields-format.js";
import { type FolderFields, folderFieldsOf, folderSpellingOf, withoutFolderFields } from "./partitions.js";
import { withFolderColumns, withFolderDefaults, withOtherColumns } from "./reshape.js";
import { namesOf } from "./sightings.js";
import { failingFieldsOf } from "./skip-files.js";
import { wholeOf, withUnusedCells } from "./unused-cells.js";

/** How many records show whether a file with no names has a cell for each field. */
const RECORDS_TRIED = 32;

/** Where no rule applies to a file, its source is opened as it would be without them. */
export function withFieldRules<Options extends object, FormatSplit extends Split>(
  format: FieldsFormat<Options, FormatSplit>,
): InputFormat<Options, FormatSplit> {
  const forFormat = (ctx: ReadContext): ReadContext =>
    format.skipsCells ? { ...ctx, value: withUnusedCells(ctx.value) } : ctx;
  const lineAt = format.lineAt?.bind(format);
  return {
    ...format,
    // A custom format's methods may be those of a class.
    packs: format.packs?.bind(format),
    joinSplits: format.joinSplits?.bind(format),
    lineAt: lineAt && ((split, offset, options, ctx) => lineAt(split, offset, options, forFormat(ctx))),
    async plan(options, given) {
      const ctx = format.skipsCells ? { ...given, value: wholeOf(given.value) } : given;
      const splits = await format.plan(options, { ...ctx, skips: ctx.where && skipsOf(format, options, ctx) });
      await checkNullableFields(format, splits, options, ctx).catch(async (error) => {
        if (!ctx.where?.length) throw error;
        // The field may be in the files that were left out.
        await checkNullableFields(format, await format.plan(options, { ...ctx, where: undefined }), options, ctx);
      });
      return splits;
    },
    open: async (split, options, ctx) =>
      format.open(split, options, await fitToFile(format, split, options, forFormat(ctx))),
  };
}

/**
 * A file's own value wins over its folder's, so its head must show that it has none. Where each record has names of
 * its own, as in JSON, any of them may have one, and no file is skipped.
 */
function skipsOf<Options extends object, FormatSplit extends Split>(
  format: FieldsFormat<Options, FormatSplit>,
  options: Options,
  plan: PlanContext,
): PlanContext["skips"] {
  if (!format.headings && !format.positional) return undefined;
  const failingFields = failingFieldsOf(plan, options);
  return async (file) => {
    const failing = failingFields(file.path);
    if (failing.length === 0) return false;
    const split: Split = wholeSplitOf(file);
    const { value } = await fitToFile(format, split as FormatSplit, options, contextToLookWith(plan));
    return failing.some((column) => !value.columns.includes(column));
  };
}

async function fitToFile<Options extends object, FormatSplit extends Split>(
  format: FieldsFormat<Options, FormatSplit>,
  split: FormatSplit,
  options: Options,
  ctx: ReadContext,
): Promise<ReadContext> {
  // Whoever reads back its own output knows which fields it left to the folders.
  const { partitionedBy } = options as { readonly partitionedBy?: readonly string[] };
  const found = folderFieldsOf(ctx, split.path);
  const fields = partitionedBy ? new Map([...found].filter(([{ name }]) => partitionedBy.includes(name))) : found;
  const { root } = ctx.value.tree;
  const wantsOthers = root.kind === "object" && root.rest !== undefined;
  if (fields.size === 0 && !wantsOthers && ctx.sightings?.complete !== false) return ctx;
  const spelling = folderSpellingOf(options);
  const supplied = (fit: typeof withFolderColumns, chosen: FolderFields): ReadContext => ({
    ...ctx,
    key: fit(ctx.key, chosen, spelling),
    value: fit(ctx.value, chosen, spelling),
  });
  ctx.sightings?.supply(namesOf([...fields.keys()]));

  const headings = await format.headings?.(split, options, withoutFolderFields(ctx, split.path));
  if (headings === undefined) {
    if (!format.positional) return supplied(withFolderDefaults, fields);
    return fields.size === 0 || (!partitionedBy && (await hasEveryCell(format, split, options, ctx)))
      ? ctx
      : supplied(withFolderColumns, fields);
  }
  ctx.sightings?.see(headings);
  const columns = [...(keyOriginOf(ctx, options) === "position" ? [] : ctx.key.columns), ...ctx.value.columns];
  const { places } = matchNames(namesOf(columns), namesOf(headings));
  const lacking = new Map([...fields].filter(([column]) => places[columns.indexOf(column)] < 0));
  const others = namesOf(headings).filter((_, place) => !places.includes(place));
  const fitted = supplied(withFolderColumns, lacking);
  return { ...fitted, value: withOtherColumns(fitted.value, others) };
}

/** Whether most of a file's first records have a cell for every field. Each of its splits gets the same answer. */
async function hasEveryCell<Options, FormatSplit extends Split>(
  format: FieldsFormat<Options, FormatSplit>,
  split: FormatSplit & { readonly size?: number },
  options: Options,
  ctx: ReadContext,
): Promise<boolean> {
  const whole = { ...split, start: 0, length: split.size ?? split.length, lines: undefined };
  const isKeyNamed = ctx.key.shape === "object";
  const key = isKeyNamed ? anyCells(ctx.key) : ctx.key;
  const value = isKeyNamed || ctx.value.shape === "object" ? anyCells(ctx.value) : ctx.value;
  const source = await format.open(whole, options, { ...ctx, key, value });
  let [tried, short] = [0, 0];
  const tryNext = (): boolean => {
    try {
      if (!source.next()) return false;
      source.key();
      source.value();
    } catch (error) {
      if (!(error instanceof BadRecordError || (error as Error).cause instanceof DamagedDataError)) throw error;
      short++;
    }
    return ++tried < RECORDS_TRIED;
  };
  try {
    while (tried < RECORDS_TRIED && (await source.fill())) while (tryNext());
  } finally {
    await source.close();
  }
  // A file of blank lines has rows only if it has a single column.
  return tried > 0 && 2 * short <= tried;
}

/** A schema that asks only that its cells are there. */
function anyCells(schema: ReadContext["value"]): ReadContext["value"] {
  const columns = schema.columns.map(({ name }) => columnOf(UNKNOWN_NODE, name));
  return { ...schema, columns, read: (reader: CellReader) => columns.map(() => reader.plain()) };
}
