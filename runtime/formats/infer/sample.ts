/** Reads an input with its own format, as a run would: all of it or, if it is huge, stretches from all over it. */
import * as z from "zod";
import { columnsOf, rowShapeOf } from "../../../dsl/columns.js";
import { NULL_NODE } from "../../../dsl/combine-nodes.js";
import type { SchemaNode } from "../../../dsl/schema-node.js";
import { BadRecordError, MillraceError, UsageError } from "../../base/index.js";
import type { CellReader } from "../../codec/index.js";
import type { InputFormat, ReadContext, Source, Split } from "../format.js";
import type { InputFile } from "../shared/files/index.js";
import { TextBlock } from "../shared/lines/index.js";
import { counted } from "./draft.js";

/** As stored. */
export const SAMPLE_BYTES = 128 * 1024 * 1024;
const STRETCHES = 64;
const MAX_FILES = 1000;
const HEAD_BYTES = 256 * 1024;
/** A first line is waited for up to this length. */
const MAX_HEAD_BYTES = 64 * 1024 * 1024;

export interface Sample {
  /** As `--input` takes it. */
  readonly path: string;
  readonly files: readonly InputFile[];
  /** The first file that holds anything. */
  readonly first: InputFile;
  readonly encoding?: string;
  /** About how much may be read. */
  readonly bytes: number;
  /** Whether numbers in text that look like money are drafted as decimals. */
  readonly decimals: boolean;
}

export interface BadRecord {
  readonly place: string;
  readonly problem: string;
  readonly raw: string;
  readonly recordsBefore: number;
}

/** What reading has found so far. */
export class Findings {
  records = 0;
  badRecords = 0;
  firstBad: BadRecord | undefined;
  /** False if some of the input was not read. */
  whole = true;
  /** What ended the reading, as it would a run. */
  failure: MillraceError | undefined;

  isClean(): boolean {
    return this.firstBad === undefined && this.failure === undefined;
  }

  /** Throws for what no draft can get past: a failure, or text in another encoding. */
  requireReadable(): void {
    const { failure, firstBad } = this;
    if (firstBad?.raw.includes("\ufffd")) throw new UsageError(`${firstBad.place}: the record ${firstBad.problem}.`);
    if (failure !== undefined) throw new UsageError(failure.message, { cause: failure });
  }

  assumptions(): string[] {
    const records = counted(this.records, "record");
    const extent = this.whole
      ? `The types fit all that the input holds now: ${records}.`
      : `The input is large, so the types come from a sample of ${records}. Others may not fit them.`;
    if (this.firstBad === undefined) return [extent];
    const { place, problem } = this.firstBad;
    const bad = `${counted(this.badRecords, "bad record")} will need mending, or --max-bad-records. The first is in ${place}: ${problem}.`;
    return [extent, bad];
  }
}

export interface Reading<Options> {
  readonly format: InputFormat<Options, Split>;
  readonly options: Options;
  readonly key?: ReadContext["key"];
  readonly value: ReadContext["value"];
  /** Takes the source's current record. It may throw `BadRecordError`. */
  visit(source: Source): void;
  readonly stopsAtBadRecord?: boolean;
}

export async function readSample<Options>(sample: Sample, reading: Reading<Options>): Promise<Findings> {
  const found = new Findings();
  try {
    await readSplits(sample, reading, found);
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    found.failure = error;
  }
  return found;
}

async function readSplits<Options>(sample: Sample, reading: Reading<Options>, found: Findings): Promise<void> {
  const { format, options, key = cellsOf(NULL_NODE), value } = reading;
  const total = sample.files.reduce((sum, { size }) => sum + size, 0);
  const splitBytes = total <= sample.bytes ? sample.bytes : Math.ceil(sample.bytes / STRETCHES);
  const sizes = { wantedSplits: 1, minSplitBytes: splitBytes, maxSplitBytes: splitBytes };
  const ctx = { key, value, params: undefined, signal: new AbortController().signal };
  const splits = await format.plan(options, { ...ctx, ...sizes, paths: [sample.path], exclude: [] });
  const fitting = Math.ceil((splits.length * sample.bytes) / Math.max(1, total));
  const chosen = spread(splits, Math.min(MAX_FILES, Math.max(STRETCHES, fitting)));
  // A split may be far larger than was asked, as a compressed file is.
  const chosenBytes = chosen.reduce((sum, { length }) => sum + length, 0);
  const share = Math.max(2 * splitBytes, chosenBytes <= sample.bytes ? sample.bytes : sample.bytes / chosen.length);
  found.whole = chosen.length === splits.length;
  for (const split of chosen) {
    const source = await format.open(split, options, ctx);
    try {
      while (await source.fill()) {
        if (!readBlock(source, split, reading, found)) return;
        if (source.bytesRead() <= share) continue;
        found.whole = false;
        break;
      }
    } finally {
      await source.close();
    }
  }
}

/** False if reading is to stop. */
function readBlock<Options>(source: Source, { path }: Split, reading: Reading<Options>, found: Findings): boolean {
  for (;;) {
    try {
      if (!source.next()) return true;
      reading.visit(source);
      found.records++;
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      const { line, offset, row } = source.position();
      const at = Object.entries({ line, offset, row }).find(([, number]) => number !== undefined) ?? [];
      found.badRecords++;
      found.firstBad ??= {
        place: `${path}, ${at.join(" ")}`,
        problem: error.message,
        raw: source.raw(),
        recordsBefore: found.records,
      };
      if (reading.stopsAtBadRecord) return false;
    }
  }
}

/** A key or value that is read as the list of its cells, with null for an empty one. */
export function cellsOf(root: SchemaNode, zod: z.ZodType = z.unknown()): ReadContext["value"] {
  const columns = columnsOf(root, "value");
  const read = (reader: CellReader): unknown[] =>
    columns.map(({ type, mayBeEmpty }) =>
      mayBeEmpty && reader.empty() ? null : reader[type === "null" ? "plain" : type](),
    );
  return { zod, tree: { root, definitions: [], needsZod: false }, shape: rowShapeOf(root), columns, read };
}

/** Files from all over the input, for what each says of its columns. */
export function someFiles({ files }: Sample): InputFile[] {
  return spread(
    files.filter(({ size, sequential }) => size > 0 || sequential),
    MAX_FILES,
  );
}

/** Gives `use` a block with the start of a file's text, and where that starts in it. */
export async function withHead<Result>(
  file: InputFile,
  encoding: string | undefined,
  use: (block: TextBlock, start: number) => Result,
): Promise<Result> {
  const range = { from: 0, last: Number.POSITIVE_INFINITY };
  const block = await TextBlock.open(file, { ...range, encoding, terminators: "\r\n", blockBytes: HEAD_BYTES });
  try {
    let start = await block.load(0);
    const hasLines = (): boolean => (block.text.match(/[\r\n]+/g)?.length ?? 0) > 2;
    while (!block.ended && !hasLines() && block.length < MAX_HEAD_BYTES) start = await block.load(0);
    return use(block, start);
  } finally {
    await block.close();
  }
}

/** Up to `count` items at even steps, the first and the last among them. */
function spread<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return Array.from({ length: count }, (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))]);
}
