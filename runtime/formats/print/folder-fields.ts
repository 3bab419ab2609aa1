/** Adds the fields that a file's folders stand for to the end of each of its lines. Lines are latin1, byte for byte. */
import { eachLimited, groupBy, orUndefined } from "../../base/index.js";
import { is } from "../../codec/index.js";
import { readChunks } from "../shared/files/bytes.js";
import { type InputFile, wholeSplitOf } from "../shared/files/index.js";
import type { Listed } from "../shared/files/listings.js";
import { NULL_MARK } from "../shared/text-cells/from-text.js";

export type FolderValues = readonly (readonly [name: string, value: string | number | null])[];

const QUOTED = /"[^"]*"/g;

export function withTextFields(file: InputFile, fields: FolderValues): AsyncGenerator<Buffer> {
  const cells = asBytes(fields.map(([, value]) => `\t${value ?? NULL_MARK}`).join(""));
  return rewritten(file, (line) => line + cells);
}

/** A record that has a field itself keeps it. One that is no object stays as it is. */
export function withJsonFields(file: InputFile, fields: FolderValues): AsyncGenerator<Buffer> {
  const members = fields.map(([name, value]) => ({
    name: asBytes(name),
    text: asBytes(`${JSON.stringify(name)}:${JSON.stringify(value)}`),
  }));
  return rewritten(file, (line) => {
    const record: unknown = orUndefined(() => JSON.parse(line));
    if (!is.record(record)) return line;
    const added = members.filter(({ name }) => !Object.hasOwn(record, name)).map(({ text }) => `,${text}`);
    return `${line.slice(0, line.lastIndexOf("}"))}${added.join("").slice(Object.keys(record).length > 0 ? 0 : 1)}}`;
  });
}

/** CSV files that are printed as one, under one header. */
export class CsvTable {
  private printed?: string;

  private constructor(private readonly withHeaders: ReadonlySet<InputFile>) {}

  static async of(
    files: readonly InputFile[],
    findListed: (path: string) => Promise<Listed | undefined>,
  ): Promise<CsvTable> {
    const found = await eachLimited(files, async (file) => ({ file, listed: await findListed(file.path) }));
    const outputs = groupBy(found, ({ listed }) => (listed ? `output ${listed.output}` : "unlisted"));
    const headed = await eachLimited([...outputs.values()], async (parts) => ((await haveHeaders(parts)) ? parts : []));
    return new CsvTable(new Set(headed.flat().map(({ file }) => file)));
  }

  withFields(file: InputFile, fields: FolderValues): AsyncGenerator<Buffer> {
    const hasHeader = this.withHeaders.has(file);
    let cells: string | undefined;
    let isQuoted = false;
    return rewritten(file, (line) => {
      isQuoted = isQuoted !== hasOddQuotes(line);
      if (cells !== undefined) return isQuoted ? line : line + cells;
      const [delimiter] = /[,;\t|]/.exec(line.replace(QUOTED, "")) ?? [","];
      const own = hasHeader ? line.replaceAll('"', "").split(delimiter) : [];
      const added = fields.filter(([name]) => !own.includes(asBytes(name)));
      const joined = (side: 0 | 1): string => asBytes(added.map((field) => delimiter + csvCell(field[side])).join(""));
      cells = joined(1);
      if (!hasHeader) return isQuoted ? line : line + cells;
      if (this.printed === line + joined(0)) return undefined;
      this.printed = line + joined(0);
      return this.printed;
    });
  }
}

/** Millrace's parts have if one holds more rows than its `_SUCCESS` lists. Other files, if the first two start alike. */
async function haveHeaders(parts: readonly { file: InputFile; listed?: Listed }[]): Promise<boolean> {
  const { file, listed } = parts.reduce((least, part) => (part.file.size < least.file.size ? part : least));
  if (listed?.records !== undefined) return (await countRows(file)) > listed.records;
  const [first, second = first] = await eachLimited(parts.slice(0, 2), (part) => firstLineOf(part.file));
  return first === second;
}

async function countRows(file: InputFile): Promise<number> {
  let [rows, isQuoted] = [0, false];
  for await (const lines of linesOf(file)) {
    for (const line of lines) {
      isQuoted = isQuoted !== hasOddQuotes(line);
      if (!isQuoted) rows++;
    }
  }
  return rows;
}

function hasOddQuotes(line: string): boolean {
  return line.replace(QUOTED, "").includes('"');
}

function csvCell(value: string | number | null): string {
  const text = String(value ?? "");
  return value === "" || /[",;\t|\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** `rewrite` gets each line without its end, and may drop it. */
async function* rewritten(file: InputFile, rewrite: (line: string) => string | undefined): AsyncGenerator<Buffer> {
  for await (const lines of linesOf(file)) {
    const ended = lines.map((line) => {
      const end = line.endsWith("\r") ? "\r" : "";
      return rewrite(line.slice(0, line.length - end.length))?.concat(end, "\n") ?? "";
    });
    yield Buffer.from(ended.join(""), "latin1");
  }
}

async function firstLineOf(file: InputFile): Promise<string | undefined> {
  for await (const [line] of linesOf(file)) if (line !== undefined) return line;
  return undefined;
}

async function* linesOf(file: InputFile): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of readChunks(wholeSplitOf(file))) {
    const lines = Buffer.from(chunk).toString("latin1").split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    yield lines;
  }
  if (rest !== "") yield [rest];
}
