import { columnOf } from "../../../dsl/columns.js";
import type { CsvInputOptions } from "../../../dsl/formats/csv.js";
import { UsageError } from "../../base/index.js";
import { describeValue } from "../../codec/index.js";
import { dialectsOf } from "../csv/dialect.js";
import { findHeader, fits } from "../csv/header.js";
import { input } from "../csv/index.js";
import { isFilled } from "../csv/rows.js";
import type { Source } from "../format.js";
import { NULL_MARK } from "../shared/text-cells/from-text.js";
import { counted, type Draft, orEmpty, SCALARS } from "./draft.js";
import { cellsOf, type Findings, readSample, type Sample, someFiles, withHead } from "./sample.js";
import { findTable, type Table } from "./table.js";
import { commonSpelling, draftColumns, TextColumn } from "./text-column.js";

const TABLE_NAME = /\.[ctp]sv\b[^/]*$/i;
/** A first row with a wordier cell is a sentence that happens to hold a separator. */
const MAX_CELL_WORDS = 6;
const ANY_CELL = orEmpty(SCALARS.string, { nullable: true, optional: true });

/** An option that may make a bad row good, and what it then assumes. */
interface Remedy {
  readonly options: CsvInputOptions;
  readonly assumption: string;
  /** `raw` is undefined for a row that fails a run outright, as an unclosed quote may. */
  suits(raw: string | undefined, table: Table): boolean;
}

const SHORT_ROWS: Remedy = {
  options: { shortRows: true },
  assumption: "Some rows have fewer cells than others, and the missing ones are empty. Check that none is cut off.",
  suits: (raw) => raw !== undefined,
};

const REMEDIES: readonly Remedy[] = [
  ...["#", "//"].map((comment) => ({
    options: { comment },
    assumption: `Lines that start with ${comment} are comments.`,
    // A column of colours or ranks may start with the same mark.
    suits: (raw: string | undefined, { rows, width }: Table) =>
      raw?.startsWith(comment) === true &&
      !rows.some(
        ({ text, cells }) => text.startsWith(comment) && text[comment.length] !== " " && cells.length === width,
      ),
  })),
  {
    options: { escape: "\\" },
    assumption: "A backslash escapes the next character.",
    suits: (raw) => raw?.includes("\\") !== false,
  },
  {
    options: { quote: false },
    assumption: "Quotes are text like any other.",
    suits: (raw, { first, hasHeader }) => raw?.includes('"') !== false && !(hasHeader && first.text.includes('"')),
  },
  { options: { delimiter: "\t" }, assumption: "Each line is one cell.", suits: (_, { width }) => width === 1 },
  {
    options: { header: true },
    assumption: "The first line is a title.",
    suits: (_, table) => !table.hasHeader && table.titles === 1,
  },
  SHORT_ROWS,
];

/** One way to read the input, and how far it got. */
interface Attempt {
  readonly remedies: readonly Remedy[];
  readonly table: Table;
  readonly options: CsvInputOptions;
  readonly columns: readonly TextColumn[];
  readonly found: Findings;
}

/** Undefined for lines that are no table, such as a log or prose, unless the file's name says that they are one. */
export async function draftCsv(sample: Sample): Promise<Draft | undefined> {
  const { path } = sample.first;
  const isNamed = TABLE_NAME.test(path);
  if (!isNamed && !(await holdsTable(sample))) return undefined;
  const plain = await attempt(sample, [], true);
  const best = (await mend(sample, plain)) ?? (await attempt(sample, [], false));
  if (best === undefined) throw new UsageError(`${path} has no rows from which to draft a schema.`);
  best.found.requireReadable();
  return finish(await withoutShortTail(sample, best));
}

/** Short rows that all come last are footnotes or a row that was cut off, so they stay bad records. */
async function withoutShortTail(sample: Sample, lenient: Attempt): Promise<Attempt> {
  if (!lenient.remedies.includes(SHORT_ROWS)) return lenient;
  const strict = await attempt(
    sample,
    lenient.remedies.filter((remedy) => remedy !== SHORT_ROWS),
    false,
  );
  if (strict === undefined) return lenient;
  const { records, firstBad } = strict.found;
  return records > 0 && firstBad?.recordsBefore === records ? strict : lenient;
}

function holdsTable({ first, encoding }: Sample): Promise<boolean> {
  return withHead(first, encoding, (block, start) =>
    [{}, { escape: "\\" }].some((options) => {
      const table = findTable(block, start, options);
      if (table === undefined || !table.isUsual || table.width < 2 || table.share < 0.5) return false;
      return table.first.cells.every((cell) => cell.trim().split(/\s+/).length <= MAX_CELL_WORDS);
    }),
  );
}

/** Adds remedies one at a time, each of which must get further, until no row is bad. Undefined if none do that. */
async function mend(sample: Sample, last: Attempt | undefined): Promise<Attempt | undefined> {
  if (last === undefined || last.found.isClean()) return last;
  for (const remedy of REMEDIES) {
    if (last.remedies.includes(remedy) || !remedy.suits(last.found.firstBad?.raw, last.table)) continue;
    const next = await attempt(sample, [...last.remedies, remedy], true);
    const getsFurther =
      next !== undefined &&
      (next.found.records > last.found.records || next.found.firstBad?.raw !== last.found.firstBad?.raw);
    const mended = getsFurther ? await mend(sample, next) : undefined;
    if (mended !== undefined) return mended;
  }
  return undefined;
}

async function attempt(
  sample: Sample,
  remedies: readonly Remedy[],
  stopsAtBadRecord: boolean,
): Promise<Attempt | undefined> {
  const { first, encoding } = sample;
  const given: CsvInputOptions = Object.assign({ encoding }, ...remedies.map((remedy) => remedy.options));
  const table = await withHead(first, encoding, (block, start) => findTable(block, start, given));
  if (table === undefined) return undefined;
  const { names, ...naming } = await nameColumns(sample, table, given);
  const delimiter = table.isUsual && table.hasHeader && !table.hasRowNames ? given.delimiter : table.dialect.separator;
  const options = { ...given, ...naming, delimiter };
  const columns = names.map((name) => new TextColumn(name, sample.decimals));
  const value = cellsOf({ kind: "object", fields: names.map((name) => ({ name, node: ANY_CELL })) });
  const visit = (source: Source): void => {
    const cells = source.value() as (string | null)[];
    // An empty row is no record, so it makes no column nullable.
    if (!cells.some((cell) => cell !== null && isFilled(cell)) && !source.raw().includes(NULL_MARK)) return;
    for (let index = 0; index < cells.length; index++) columns[index].add(cells[index]);
  };
  const found = await readSample(sample, { format: input, options, value, visit, stopsAtBadRecord });
  return { remedies, table, options, columns, found };
}

/** A field for each column, and the options that lead it there. */
async function nameColumns(
  sample: Sample,
  table: Table,
  given: CsvInputOptions,
): Promise<CsvInputOptions & { names: string[] }> {
  const { first, width, hasHeader, hasRowNames } = table;
  if (!hasHeader) {
    const names = fieldNames(Array.from({ length: width }, () => ""));
    return given.header ? { names, columns: names } : { names, header: false };
  }
  if (hasRowNames) {
    const names = fieldNames(["rowName", ...first.cells]);
    return { names, header: true, columns: names };
  }
  const headings = await allHeadings(sample, first.cells, given);
  const names = fieldNames(headings);
  const renamed = names.flatMap((name, index) => (name === headings[index].trim() ? [] : [[name, headings[index]]]));
  return { names, columns: renamed.length === 0 ? undefined : Object.fromEntries(renamed) };
}

/** The first file's headings, and then those that only others have. */
async function allHeadings(sample: Sample, known: readonly string[], options: CsvInputOptions): Promise<string[]> {
  const headings = [...known];
  for (const file of someFiles(sample).slice(1)) {
    const wanted = headings.map((heading) => ({ heading, column: columnOf(ANY_CELL, heading) }));
    const header = await withHead(file, sample.encoding, (block, from) => {
      const { dialects, start } = dialectsOf(block.text, from, options);
      return findHeader(block, start, dialects, wanted);
    });
    if (header === undefined || !fits(header)) continue;
    headings.push(...header.row.cells.filter((cell, place) => isFilled(cell) && !header.match.places.includes(place)));
  }
  return headings;
}

/** A blank or repeated heading gives way to its column's number. */
function fieldNames(headings: readonly string[]): string[] {
  const all = new Set(headings.map((heading) => heading.trim()));
  const used = new Set([""]);
  return headings.map((heading, index) => {
    let name = heading.trim();
    if (used.has(name)) for (name = `column${index + 1}`; all.has(name); ) name += "_";
    used.add(name);
    return name;
  });
}

function finish({ remedies, table, options, columns, found }: Attempt): Draft {
  const { separator } = table.dialect;
  const renamed = new Map(Array.isArray(options.columns) ? [] : Object.entries(options.columns ?? {}));
  // A separator at the end of each row makes a column with no heading and no values.
  const isUsed = (column: TextColumn): boolean =>
    !column.isEmpty() || isFilled(renamed.get(column.name) ?? column.name);
  const lastBlankInUse = columns.findLastIndex((column) => isUsed(column) && renamed.get(column.name)?.trim() === "");
  const kept = columns.filter((column, index) => isUsed(column) || index < lastBlankInUse);
  for (const column of columns) if (!kept.includes(column)) renamed.delete(column.name);
  const proven = commonSpelling(kept);
  const hasUsualPoints = separator !== ";" && kept.every((column) => column.hasOnlyPoints());
  const { fields, assumptions } = draftColumns(
    kept,
    hasUsualPoints ? { ...proven, decimal: proven.decimal ?? "." } : proven,
  );
  const decimal = hasUsualPoints && proven.decimal !== "," ? undefined : proven.decimal;
  const names = Array.isArray(options.columns)
    ? options.columns
    : renamed.size > 0
      ? Object.fromEntries(renamed)
      : undefined;
  return {
    format: "csv",
    options: { ...options, columns: names, decimal, dateOrder: proven.dateOrder },
    value: { kind: "object", fields },
    assumptions: [
      `Cells are separated by ${describeValue(separator)}, and ${headerAssumption(table)}.`,
      ...remedies.map((remedy) => remedy.assumption),
      ...(decimal ? [`The decimal mark is "${decimal}".`] : []),
      ...(proven.dateOrder ? [`Dates have the ${proven.dateOrder === "dmy" ? "day" : "month"} first.`] : []),
      ...assumptions,
      ...found.assumptions(),
    ],
  };
}

function headerAssumption({ hasHeader, hasRowNames, titles, first, dialect }: Table): string {
  const row = describeValue(first.cells.join(dialect.separator));
  if (!hasHeader) return `there is no header: ${row} is a record`;
  const skipped = titles > 0 ? `, after ${counted(titles, "line")} of titles` : "";
  return `the header is ${row}${skipped}${hasRowNames ? ". Each row starts with its name" : ""}`;
}
