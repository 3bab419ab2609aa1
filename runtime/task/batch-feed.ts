import type { Batch, ReadContext, Source, Split } from "../formats/index.js";
import type { BatchLoop, BatchRows, StageContext, WiredStage } from "../job/index.js";
import { Thrown } from "./calls/feed.js";
import { RecordFeed } from "./record-feed.js";

/** Hands a flow's loop a whole block of columns where the source has them, and single records where it has not. */
export class BatchFeed extends RecordFeed {
  private rows?: BatchRows & Batch;
  private isNewBlock = false;

  constructor(
    source: Source,
    split: Split,
    limit: number,
    private readonly schema: ReadContext["value"],
    private readonly loop: BatchLoop,
  ) {
    super(source, split, limit);
  }

  override fill(): Promise<boolean> {
    this.isNewBlock = true;
    return super.fill();
  }

  override callEach(map: WiredStage["run"], ctx: unknown, most: number): PromiseLike<unknown> | number {
    if (this.isNewBlock) {
      const batch = this.source.batch?.(this.schema, this.loop.fields);
      this.rows = batch && { count: batch.count, columns: batch.columns, row: 0, end: 0 };
      this.isNewBlock = false;
    }
    const { rows } = this;
    if (!rows) return super.callEach(map, ctx, most);
    const calls = Math.min(most, rows.count - rows.end, this.limit - this.records);
    rows.row = rows.end;
    rows.end += calls;
    try {
      this.loop.run(rows, ctx as StageContext);
    } catch (error) {
      for (let row = 0; row <= rows.row; row++) this.source.next();
      throw new Thrown(error);
    }
    this.records += calls;
    return calls;
  }
}
