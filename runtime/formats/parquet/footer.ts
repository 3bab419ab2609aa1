import { MillraceError, messageOf, UsageError } from "../../base/index.js";
import { openStored, type StoredFile } from "../shared/files/index.js";
import { refuseOtherThan } from "../shared/lines/other-formats.js";
import {
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadata,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
} from "./library.js";

export const MAGIC = "PAR1";
const ENCRYPTED_MAGIC = "PARE";
/** The footer's length and the magic. */
const TAIL_BYTES = 8;
/** Most footers fit in this, and so take one request. */
const FIRST_READ_BYTES = 64 * 1024;
const MAX_SCALE = 1000;
const MAX_FOOTER_BYTES = 256 * 1024 * 1024;

const asStored = <Value>(value: Value): Value => value;
/** The library would turn statistics into dates and strings, and lose digits and bytes. */
const AS_STORED = {
  stringFromBytes: asStored,
  dateFromDays: asStored,
  timestampFromMilliseconds: asStored,
  timestampFromMicroseconds: asStored,
  timestampFromNanoseconds: asStored,
};

/** A split's footer is asked for its headings and then for its rows, and a file's splits often follow one another. */
let last: { readonly identity: string; readonly footer: WeakRef<FileMetaData> } | undefined;

export async function readFooter(file: StoredFile): Promise<FileMetaData> {
  const identity = JSON.stringify([file.path, file.size, file.version]);
  const footer = (last?.identity === identity && last.footer.deref()) || (await loadFooter(file));
  last = { identity, footer: new WeakRef(footer) };
  return footer;
}

async function loadFooter(file: StoredFile): Promise<FileMetaData> {
  const { path, size } = file;
  if (file.sequential && !file.member) {
    throw new UsageError(
      `${path} can be read only from its start, and Parquet is read from its end. Download it first.`,
    );
  }
  let tail = await readTail(file, Math.min(size, FIRST_READ_BYTES));
  const magic = tail.toString("latin1", tail.length - MAGIC.length);
  if (magic === ENCRYPTED_MAGIC) throw new UsageError(`${path} is encrypted, and Millrace cannot decrypt Parquet.`);
  if (magic !== MAGIC || size < MAGIC.length + TAIL_BYTES) {
    await refuseOtherThan("Parquet", file);
    throw new UsageError(`${path} is not a Parquet file, or is cut short. If it is no input, use --exclude.`);
  }
  const length = tail.readUInt32LE(tail.length - TAIL_BYTES) + TAIL_BYTES;
  if (length > Math.min(size, MAX_FOOTER_BYTES)) throw unreadable(path, `its footer claims to have ${length} bytes`);
  if (length > tail.length) tail = await readTail(file, length);
  try {
    const footer = parquetMetadata(tail, { geoparquet: false, parsers: AS_STORED });
    checkFooter(footer);
    return footer;
  } catch (cause) {
    throw unreadable(path, messageOf(cause), cause);
  }
}

/** Each range is a request of its own, so that many columns can be read side by side. */
export async function readInto(file: StoredFile, into: Uint8Array, start: number): Promise<void> {
  const opened = await openStored({ ...file, start, length: into.length });
  const count = await opened.read(into, start).finally(() => opened.close());
  if (count < into.length) throw unreadable(file.path, "it ends too soon");
}

/** Where a column's first page is. Some writers give 0 for the dictionary that they do not have. */
export function startOfChunk({ dictionary_page_offset, data_page_offset }: ColumnMetaData): number {
  return Number(dictionary_page_offset || data_page_offset);
}

export function unreadable(path: string, reason: string, cause?: unknown): MillraceError {
  return new MillraceError(`${path} is damaged, or is Parquet that Millrace cannot read: ${reason}.`, { cause });
}

function checkFooter(footer: FileMetaData): void {
  parquetSchema(footer);
  const isSound = ({ name, scale = 0 }: SchemaElement) => typeof name === "string" && scale >= 0 && scale <= MAX_SCALE;
  if (!footer.schema.every(isSound)) throw new Error("its schema is not valid");
  if (rowsIn(footer.row_groups) !== Number(footer.num_rows))
    throw new Error("its row groups do not add up to its rows");
}

export function chunksOf({ columns }: RowGroup): ColumnMetaData[] {
  return columns.flatMap(({ meta_data: chunk }) => chunk ?? []);
}

export function rowsIn(groups: readonly RowGroup[]): number {
  return groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
}

async function readTail(file: StoredFile, length: number): Promise<Buffer> {
  const tail = Buffer.allocUnsafeSlow(length);
  await readInto(file, tail, file.size - length);
  return tail;
}
