/** Turns the records of one output into local files: one for each part, unless the output has a layout. */
import { rmSync } from "node:fs";
import { addToCounter, BadRecordError, type Counters, emptyMark, MillraceError, stemOf } from "../../base/index.js";
import { type PartFormat, pairCheck, type WriteContext } from "../../formats/index.js";
import type { BoundOutput } from "../../job/index.js";
import { type PairRules, pairRulesOf, type Target } from "../calls/target.js";
import { type Amount, type Cut, EvenCuts } from "./even-cuts.js";
import { PartFile, PartMemory } from "./part-file.js";
import { type Partition, PartitionRouter } from "./partition-router.js";
import { RecordSpool, type SpoolCursor } from "./record-spool.js";
import type { StagingArea, WrittenFile } from "./staging.js";
import { withoutFields } from "./without-fields.js";

/** Each has an entry in the task's manifest. */
const MAX_FILES = 250_000;
const TOO_MANY_FILES =
  `One task would write more than ${MAX_FILES} files for one output. ` +
  "Partition by fields with fewer values, raise maxFileBytes, or spread the records over more tasks.";
const PIECE_DIGITS = 3;

/** The records that share a name, such as `part-r-00003`. */
export interface Part extends Target {
  readonly records: number;
  /** Finishes its files. `name` has no extension. */
  close(name: string): WrittenFile[];
}

export interface OutputWriter {
  openPart(): Part;
  /** Drops what the parts so far hold. More may be opened afterwards. */
  dispose(): void;
}

export interface WriterContext extends Pick<WriteContext, "params" | "count"> {
  readonly area: StagingArea;
  readonly memory: PartMemory;
  /** Reports that the task is alive. */
  moved(): void;
}

export async function openWriter(output: BoundOutput, ctx: WriterContext): Promise<OutputWriter> {
  const { format, options, key, value, layout } = output;
  const { params, count } = ctx;
  const pairs = pairRulesOf({ key, value }, pairCheck({ key, value }));
  if (!layout || ctx.area.discards) {
    return plainWriter(await format.prepare(options, { params, count, key, value }), pairs, ctx);
  }
  const { droppedFields } = layout;
  const tally = { counters: {} };
  const parts = await format.prepare(options, {
    params,
    count: (counter, by) => addToCounter(tally.counters, counter, by),
    key: withoutFields(key, droppedFields),
    value: withoutFields(value, droppedFields),
  });
  return new TableWriter({ ...output, layout }, parts, pairs, tally, ctx);
}

export function plainWriter(format: PartFormat, pairs: PairRules, { area, memory }: WriterContext): OutputWriter {
  return { openPart: () => new PartFile(format, area.newFile(), memory, pairs), dispose() {} };
}

/**
 * Spools the records, and writes the files one after another once a part is complete. So a partition has one file,
 * with row groups of full size, however many others there are, and a file's share of the records is known.
 */
class TableWriter implements OutputWriter {
  private readonly spool: RecordSpool;
  private readonly cuts: EvenCuts | undefined;
  private files = 0;

  constructor(
    private readonly output: Required<BoundOutput>,
    private readonly format: PartFormat,
    private readonly pairs: PairRules,
    /** What the format has counted in the latest try at a file. */
    private readonly tally: { counters: Counters },
    private readonly ctx: WriterContext,
  ) {
    const { maxFileBytes } = output.layout;
    this.spool = new RecordSpool(output, ctx.memory, ctx.area.scratchFolder);
    this.cuts = maxFileBytes === undefined ? undefined : new EvenCuts(maxFileBytes);
  }

  openPart(): Part {
    const { spool, output, pairs } = this;
    const router = new PartitionRouter(output.layout.partitionBy, output, spool, () => this.countFile());
    const part = {
      pairs,
      records: 0,
      emit(key: unknown, value: unknown): void {
        spool.encode(key, value);
        spool.append(router.route(key, value));
        part.records++;
      },
      close: (name: string): WrittenFile[] => {
        if (part.records === 0 && output.layout.partitionBy.length === 0) return this.newFile().close(name);
        const sorted = router.partitions.sort((a, b) => Number(a.folders > b.folders) - Number(a.folders < b.folders));
        return sorted.flatMap((partition) => this.writePartition(partition, name));
      },
    };
    return part;
  }

  dispose(): void {
    this.spool.dispose();
  }

  private writePartition(partition: Partition, name: string): WrittenFile[] {
    const { folders, emptyFields } = partition;
    const cursor = this.spool.read(partition, this.ctx.moved);
    const pieces: WrittenFile[] = [];
    for (let left: Amount = partition; left.records > 0; ) {
      if (pieces.length > 0) this.countFile();
      const { weight, ...piece } = this.writePiece(cursor, left, folders + name);
      pieces.push(piece);
      left = { records: left.records - piece.records, weight: left.weight - weight };
    }
    const levels = (folders + name).split("/").length - 1;
    const ending = emptyFields.map((field) => emptyMark(levels - field)).join("") + (this.format.extension ?? "");
    const digits = Math.max(PIECE_DIGITS, String(pieces.length - 1).length);
    return pieces.map((piece, index) => ({
      ...piece,
      name: folders + name + (pieces.length > 1 ? `-${String(index).padStart(digits, "0")}` : "") + ending,
      isPartitioned: folders !== "" || undefined,
    }));
  }

  private writePiece(cursor: SpoolCursor, left: Amount, name: string): WrittenFile & Amount {
    const start = cursor.mark();
    let earlier: WrittenFile | undefined;
    const write = ({ goal, ceiling }: Cut): WrittenFile & Amount => {
      if (earlier) {
        rmSync(earlier.path);
        cursor.returnTo(start);
      }
      this.tally.counters = {};
      const file = this.newFile();
      let weight = 0;
      try {
        while (file.records < left.records) {
          const next = cursor.nextWeight();
          if (weight > 0 && (weight + next / 2 > goal || weight + next > ceiling)) break;
          cursor.emitTo(file);
          weight += next;
        }
      } catch (error) {
        if (!(error instanceof BadRecordError)) throw error;
        throw new MillraceError(`A record cannot be written to ${stemOf(name)}: ${error.message}`);
      }
      [earlier] = file.close(name);
      return { ...earlier, weight };
    };
    const piece = this.cuts ? this.cuts.next(left, write) : write({ goal: Infinity, ceiling: Infinity });
    for (const [counter, by] of Object.entries(this.tally.counters)) this.ctx.count(counter, by);
    return piece;
  }

  /** Its memory is its own, so that the spool stays still while it is read. */
  private newFile(): PartFile {
    const { area, memory } = this.ctx;
    return new PartFile(this.format, area.newFile(), new PartMemory(memory.budget, memory.fuse), this.pairs);
  }

  private countFile(): void {
    if (++this.files > MAX_FILES) this.ctx.memory.fuse.blow(new MillraceError(TOO_MANY_FILES));
  }
}
