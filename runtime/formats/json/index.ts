import type { JsonInputOptions } from "../../../dsl/formats/json.js";
import { keyOriginOf, namedColumns } from "../shared/columns.js";
import { withFieldRules } from "../shared/fields/index.js";
import { type LineSplit, lineAt, planLines, TextBlock } from "../shared/lines/index.js";
import { DEFAULT_MAX_LINE_BYTES } from "../shared/lines/line-reader.js";
import { JsonValuesSource } from "./source.js";
import { ValueReader } from "./value-reader.js";

interface Options extends JsonInputOptions {
  /** How much is read at once. Results do not depend on it. */
  readonly blockBytes?: number;
}

export const input = withFieldRules<Options, LineSplit>({
  reportsNames: true,
  packs: () => true,
  lineAt: (split, offset, { encoding }, ctx) => lineAt(split, offset, { encoding }, ctx),
  /** Only a reader that comes from the start of a file can tell a record's bracket from one inside it. */
  async plan(options, ctx) {
    if (keyOriginOf(ctx, options) === "fields") namedColumns(ctx, "from.json");
    return planLines(ctx, { ...options, splittable: false }, false);
  },
  async open(split, options, ctx) {
    const block = await TextBlock.open(split, {
      from: 0,
      last: Number.MAX_SAFE_INTEGER,
      encoding: ctx.encoding ?? options.encoding,
      terminators: " \t\n,[]}",
      blockBytes: options.blockBytes,
    });
    const { maxRecordBytes = DEFAULT_MAX_LINE_BYTES } = options;
    return new JsonValuesSource(new ValueReader(block, split, ctx.key, maxRecordBytes, false), options, ctx).filtered();
  },
});
