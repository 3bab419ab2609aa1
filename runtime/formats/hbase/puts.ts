/**
 * Tasks stage a line for each record: its row key and cells in base64, between commas.
 * Commit puts them in order, all with the run's timestamp, so a repeat rewrites the very same cells.
 */
import type { HbaseOutputOptions } from "../../../dsl/formats/hbase.js";
import { BadRecordError, MillraceError, withRetries } from "../../base/index.js";
import { type ByteBuffer, NativeRowWriter, type Plain } from "../../codec/index.js";
import type { CommitContext, PartFormat, WriteContext } from "../format.js";
import { stagedBlocks, stagedWriter } from "../shared/staged-lines.js";
import type { CellCodec } from "./cells.js";
import { Gateway } from "./gateway.js";
import { codecsOf, resolveColumnNames } from "./layout.js";

const STAGED_PUTS = "hbase 1";
const NO_CELL = "-";
const MAX_KEY_BYTES = 32_767;

export function putsPart(options: HbaseOutputOptions, ctx: WriteContext): PartFormat {
  const codecs = codecsOf(options, ctx);
  const cells = new NativeRowWriter();
  const write = (out: ByteBuffer, key: unknown, value: unknown): void => {
    ctx.key.write(cells.open(cells.values), key);
    ctx.value.write(cells, value);
    const line = lineOf(cells.values, codecs);
    out.reserve(line.length);
    out.length += out.bytes.write(line, out.length, "latin1");
  };
  return { open: (out) => stagedWriter(out, STAGED_PUTS, { write: (key, value) => write(out, key, value) }) };
}

function lineOf(values: readonly Plain[], codecs: readonly CellCodec[]): string {
  let line = codecs[0].encode(values[0] ?? null);
  const keyBytes = Buffer.byteLength(line, "base64");
  if (keyBytes === 0 || keyBytes > MAX_KEY_BYTES) {
    throw new BadRecordError(`an HBase row key has 1 to ${MAX_KEY_BYTES} bytes, and this one has ${keyBytes}`);
  }
  let empty = true;
  for (let index = 1; index < codecs.length; index++) {
    const cell = values[index] ?? null;
    line += `,${cell === null ? NO_CELL : codecs[index].encode(cell)}`;
    empty &&= cell === null;
  }
  if (empty) throw new BadRecordError("every field is null or missing, and HBase cannot hold a row with no cells");
  return `${line}\n`;
}

export async function commitPuts(options: HbaseOutputOptions, ctx: CommitContext): Promise<void> {
  const gateway = new Gateway(ctx.target, options.table);
  const columns = await resolveColumnNames(gateway, options, ctx);
  const openings = columns.map((column) => `{"column":"${column}","timestamp":${ctx.timestamp},"$":"`);
  try {
    for await (const block of stagedBlocks(ctx.parts, STAGED_PUTS)) {
      const body = cellSetOf(block, openings);
      // The keys in the body stand in for the row in the path.
      await withRetries(() => gateway.send("PUT", "rows", body));
    }
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    throw new MillraceError(`${error.message}\nSome rows may have been written. Writing them again is harmless.`);
  }
}

/** Records with one key are merged, the later cell winning, since the puts of one batch have no promised order. */
function cellSetOf(block: Buffer, openings: readonly string[]): string {
  const rows = new Map<string, string[]>();
  for (const line of block.toString("latin1", 0, block.length - 1).split("\n")) {
    const cells = line.split(",");
    const earlier = rows.get(cells[0]);
    rows.set(cells[0], earlier ? cells.map((cell, index) => (cell === NO_CELL ? earlier[index] : cell)) : cells);
  }
  const texts: string[] = [];
  for (const [key, cells] of rows) {
    let text = "";
    for (let index = 1; index < cells.length; index++) {
      if (cells[index] !== NO_CELL) text += `${text && ","}${openings[index - 1]}${cells[index]}"}`;
    }
    texts.push(`{"key":"${key}","Cell":[${text}]}`);
  }
  return `{"Row":[${texts.join(",")}]}`;
}
