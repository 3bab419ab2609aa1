import type { CsvInputOptions, CsvOutputOptions } from "../../../dsl/formats/csv.js";
import { closingOnError, eachLimited, UsageError } from "../../base/index.js";
import type { OutputFormat, PlanContext, ReadContext } from "../format.js";
import { loadEnding } from "../shared/compression/index.js";
import { type Heading, withFieldRules, withoutFolderFields } from "../shared/fields/index.js";
import { joinRanges } from "../shared/files/splits.js";
import { lineAt } from "../shared/lines/each-line.js";
import { withNullMarks } from "../shared/lines/null-marks.js";
import { checkSeparator, type LineSplit, ownedOffsets } from "../shared/lines/options.js";
import { planLines } from "../shared/lines/plan.js";
import { TextBlock } from "../shared/lines/text-block.js";
import { CsvSource } from "./csv-source.js";
import { CsvWriter } from "./csv-writer.js";
import { stateAtCut } from "./cut.js";
import { type CsvLayout, DEFAULT_MAX_ROW_BYTES, readLayout } from "./layout.js";

/** So many files have their header checked at submit. The rest are checked by their tasks. */
const FILES_CHECKED = 16;
const ESCAPE = /^(?![\w,;|])[!-~]$/;

interface Options extends CsvInputOptions {
  /** How much is read at once, after the head of the file. */
  readonly blockBytes?: number;
}

export const input = withFieldRules<Options, LineSplit>({
  positional: true,
  skipsCells: true,
  packs: () => true,
  joinSplits: joinRanges,

  async lineAt(split, offset, options, ctx) {
    const { returnEndsRow } = (await readFileLayout(split, options, ctx)).layout.dialect;
    return lineAt(split, offset, { encoding: options.encoding, delimiter: returnEndsRow ? undefined : "\n" }, ctx);
  },

  async plan(options, ctx) {
    checkOptions(options, ctx);
    const { delimiter = ",", comment = "#", ...rest } = options;
    // A cut is examined as bytes. In GBK and its like, bytes from `0` up may be the second half of a character.
    const splittable = Buffer.byteLength(delimiter + comment) === 2 && options.splittable !== false;
    const splits = await planLines(ctx, { ...rest, splittable }, delimiter >= "0" || options.escape !== undefined);
    const heads = splits.filter((split) => split.start === 0 && !split.sequential).slice(0, FILES_CHECKED);
    await eachLimited(heads, (split) => readFileLayout(split, options, withoutFolderFields(ctx, split.path)));
    return withNullMarks(splits, ctx);
  },

  headings: async (split, options, ctx) => headingsOf((await readFileLayout(split, options, ctx)).layout, options),

  async open(split, options, ctx) {
    const [first] = ownedOffsets(split);
    const maxBytes = options.maxLineBytes ?? DEFAULT_MAX_ROW_BYTES;
    if (first > 0 && !split.fromStart) {
      const { layout, firstRow, firstCell } = await readFileLayout(split, options, ctx);
      if (first > firstRow) {
        // Text may take twice the bytes in the file that it takes in UTF-8, where rows are measured.
        const reach = split.encoding === undefined ? maxBytes : 2 * maxBytes;
        const cut = Math.max(split.start, firstCell);
        const state = await stateAtCut(split, cut, firstCell, layout.dialect, reach);
        const block = await openBlock(split, cut, options, ctx);
        return new CsvSource(block, split, ctx, layout, maxBytes, { state }).filtered(ctx);
      }
    }
    const block = await openBlock(split, 0, options, ctx);
    return closingOnError(block, async () => {
      const layout = await readLayout(block, split, options, ctx);
      const lineBreaks = layout.dialect.returnEndsRow ? /\r\n?|\n/g : /\n/g;
      const linesBefore = block.text.slice(0, layout.dataStart).match(lineBreaks)?.length ?? 0;
      return new CsvSource(block, split, ctx, layout, maxBytes, { index: layout.dataStart, linesBefore }).filtered(ctx);
    });
  },
});

export const output: OutputFormat<CsvOutputOptions> = {
  async check({ delimiter }) {
    checkDelimiter(delimiter);
  },
  async prepare(options, ctx) {
    return {
      ...(await loadEnding(".csv", options.compression)),
      open: (out) => new CsvWriter(out, ctx, options),
    };
  },
};

function openBlock(split: LineSplit, from: number, options: Options, ctx: { encoding?: string }): Promise<TextBlock> {
  return TextBlock.open(split, {
    from,
    last: ownedOffsets(split)[1],
    encoding: split.encoding ?? ctx.encoding ?? options.encoding,
    terminators: "\r\n",
    blockBytes: from === 0 ? undefined : options.blockBytes,
  });
}

async function readFileLayout(split: LineSplit, options: Options, ctx: PlanContext | ReadContext) {
  const block = await openBlock({ ...split, start: 0, length: 1 }, 0, options, ctx);
  try {
    const layout: CsvLayout = await readLayout(block, split, options, ctx);
    const firstRow = block.offsetOf(layout.dataStart);
    // A row at offset 0 includes the byte order mark, which its first cell does not.
    return { layout, firstRow, firstCell: firstRow === 0 ? layout.dataStart : firstRow };
  } finally {
    await block.close();
  }
}

/** A column that is read as a field has that field's name, and one with a blank heading has none. */
function headingsOf({ header, columns, places }: CsvLayout, { columns: named }: Options): Heading[] | undefined {
  const names: readonly string[] | undefined = Array.isArray(named) ? named : header?.cells;
  const fields = new Map(Array.isArray(named) ? [] : Object.entries(named ?? {}).map(([field, name]) => [name, field]));
  return names
    ?.map((name, place) => ({ name: columns[places.indexOf(place)]?.name ?? fields.get(name) ?? name.trim() }))
    .filter(({ name }) => name !== "");
}

function checkOptions({ delimiter, columns, header, ...marks }: Options, { key, value }: PlanContext): void {
  checkDelimiter(delimiter);
  checkSeparator("comment", marks.comment);
  if (marks.escape !== undefined && (!ESCAPE.test(marks.escape) || delimiter?.includes(marks.escape))) {
    throw new UsageError('The escape must be one ASCII symbol that separates no cells, such as "\\\\".');
  }
  if (columns === undefined || Array.isArray(columns)) return;
  if (header === false) throw new UsageError("With header: false, columns must list the file's columns in order.");
  const fields = [...key.columns, ...value.columns].map(({ name }) => name);
  const unknown = Object.keys(columns).find((name) => !fields.includes(name));
  if (unknown !== undefined) throw new UsageError(`The columns option names "${unknown}", which the schema lacks.`);
}

function checkDelimiter(delimiter: string | undefined): void {
  checkSeparator("delimiter", delimiter);
  if (delimiter?.includes('"')) throw new UsageError("The delimiter of a CSV file cannot hold a quote.");
}
