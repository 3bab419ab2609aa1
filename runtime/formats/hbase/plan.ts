import type { HbaseInputOptions, HbaseRowKey } from "../../../dsl/formats/hbase.js";
import { TransientError, UsageError, withRetries } from "../../base/index.js";
import { base64Of } from "../../codec/index.js";
import type { PlanContext, Split } from "../format.js";
import { bytesOf, type CellCodec, encodeText, escapeBinary } from "./cells.js";
import { Gateway } from "./gateway.js";
import { codecsOf, resolveColumnNames } from "./layout.js";

/** The rows from `startRow` up to but not including `endRow`. Both are base64, and empty for an open end. */
export interface RowRange {
  readonly startRow: string;
  readonly endRow: string;
}

export interface HbaseSplit extends Split, RowRange {
  /** As the user gave it, so `env:NAME` for a URL with a password. */
  readonly gateway: string;
  /** Each field's column, in base64. */
  readonly columns: readonly string[];
}

interface Region {
  readonly startKey?: string;
  readonly endKey?: string;
  readonly location?: string;
}

/** A guess: the list of regions gives no sizes. */
const REGION_BYTES = 64 * 1024 * 1024;

/** One split for each region that the rows wanted reach into. */
export async function planRegions(options: HbaseInputOptions, ctx: PlanContext): Promise<HbaseSplit[]> {
  const [keyCodec] = codecsOf(options, ctx);
  const startRow = boundOf(options.startRow, keyCodec);
  const endRow = boundOf(options.endRow, keyCodec);
  if (!isBefore(startRow, endRow)) {
    throw new UsageError(`startRow (${escapeBinary(startRow)}) must sort before endRow (${escapeBinary(endRow)}).`);
  }
  if (options.batch !== undefined && !(Number.isInteger(options.batch) && options.batch > 0)) {
    throw new UsageError('"batch" must be a whole number above 0.');
  }
  const splits: HbaseSplit[] = [];
  for (const location of ctx.paths) {
    const gateway = new Gateway(location, options.table);
    const columns = await resolveColumnNames(gateway, options, ctx);
    const regions = await withRetries(() => listRegions(gateway));
    // Cutting at start keys alone leaves no gap and no overlap, even while a region is being split or merged.
    const cuts = [...new Set(regions.map(({ startKey = "" }) => startKey))]
      .filter((key) => compare(key, startRow) > 0 && isBefore(key, endRow))
      .sort(compare);
    for (const [index, start] of [startRow, ...cuts].entries()) {
      const region = regions.find(
        ({ startKey = "", endKey = "" }) => compare(startKey, start) <= 0 && isBefore(start, endKey),
      );
      splits.push({
        path: options.table,
        start: index * REGION_BYTES,
        length: REGION_BYTES,
        hosts: region?.location ? [region.location.replace(/:\d+$/, "")] : [],
        gateway: location,
        columns,
        startRow: start,
        endRow: cuts[index] ?? endRow,
      });
    }
  }
  return splits;
}

async function listRegions(gateway: Gateway): Promise<Region[]> {
  const { Region: regions = [] } = gateway.json<{ Region?: Region[] }>(await gateway.send("GET", "regions"));
  if (regions.length === 0) throw new TransientError(`${gateway.label} has no region online.`);
  return regions;
}

function boundOf(bound: HbaseRowKey | undefined, keyCodec: CellCodec): string {
  if (bound === undefined) return "";
  if (typeof bound === "string") return encodeText(bound);
  return bound instanceof Uint8Array ? base64Of(bound) : keyCodec.encode(bound);
}

function compare(left: string, right: string): number {
  return Buffer.compare(bytesOf(left), bytesOf(right));
}

export function isBefore(key: string, endRow: string): boolean {
  return endRow === "" || compare(key, endRow) < 0;
}
