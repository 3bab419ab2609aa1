import type { Column } from "../../../dsl/columns.js";
import { closingOnError } from "../../base/index.js";
import type { ReadContext } from "../format.js";
import { type LineOptions, type LineSplit, openLines, type TextBlock } from "../shared/lines/index.js";
import { ownedOffsets } from "../shared/lines/options.js";
import { needsSettling, settleSpellings } from "../shared/text-cells/settle.js";
import type { Spelling } from "../shared/text-cells/spelling.js";
import { type FieldOptions, LineSource } from "./line-source.js";

/** Every proof of a spelling has this in it. */
const MARKED_DIGITS = /[-/.,] ?\d/;

type Options = FieldOptions & LineOptions;

/** Opens lines of fields. `key` says whether the key is a line's offset or its first fields. */
export async function openFields(split: LineSplit, options: Options, ctx: ReadContext, key: "offset" | "fields") {
  const columns = key === "fields" ? [...ctx.key.columns, ...ctx.value.columns] : ctx.value.columns;
  const layout = { columns, key, separator: options.separator, marksNulls: split.marksNulls };
  if (!needsSettling(columns, options)) {
    const spellings = settleSpellings(columns, options);
    return new LineSource(await openLines(split, options, ctx), { ...layout, spellings }, ctx);
  }
  const startsFile = ownedOffsets(split)[0] === 0;
  const headSplit = startsFile ? split : { ...split, start: 0, length: 1, lines: undefined };
  const head = await openLines(headSplit, { ...options, blockBytes: undefined }, ctx);
  const settle = async () => settleByFirstLines(head.block, await head.preload(), columns, options);
  const spellings = await closingOnError(head, settle);
  if (!startsFile) await head.close();
  return new LineSource(startsFile ? head : await openLines(split, options, ctx), { ...layout, spellings }, ctx);
}

function settleByFirstLines(block: TextBlock, start: number, columns: readonly Column[], options: Options): Spelling[] {
  const { delimiter = /\r\n?|\n/, separator = "\t" } = options;
  const text = block.text.slice(start);
  const lines = MARKED_DIGITS.test(text) ? block.bytes.toString("utf8", start, block.length).split(delimiter) : [];
  if (!block.ended) lines.pop();
  function* rows(): Generator<string[]> {
    for (const line of lines) yield columns.length === 1 ? [line] : line.split(separator);
  }
  return settleSpellings(columns, options, { rows: rows(), places: [...columns.keys()], likelyDecimal: "." });
}
