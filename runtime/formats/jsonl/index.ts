import type { JsonlInputOptions, JsonlOutputOptions } from "../../../dsl/formats/jsonl.js";
import type { OutputFormat } from "../format.js";
import { keyOriginOf, namedColumns } from "../shared/columns.js";
import { loadCompressor, loadEnding } from "../shared/compression/index.js";
import { withFieldRules } from "../shared/fields/index.js";
import { joinRanges } from "../shared/files/splits.js";
import { type LineOptions, type LineSplit, lineAt, openLines, planLines } from "../shared/lines/index.js";
import { JsonLinesSource } from "./source.js";
import { JsonLinesWriter, layoutOf } from "./writer.js";

/** In JSON a carriage return is white space, so only a line feed ends a line. */
function lineOptions(options: JsonlInputOptions): LineOptions {
  return { ...options, delimiter: "\n" };
}

export const input = withFieldRules<JsonlInputOptions, LineSplit>({
  reportsNames: true,
  packs: () => true,
  lineAt: (split, offset, options, ctx) => lineAt(split, offset, lineOptions(options), ctx),
  joinSplits: joinRanges,
  async plan(options, ctx) {
    if (keyOriginOf(ctx, options) === "fields") namedColumns(ctx, "from.jsonl");
    return planLines(ctx, lineOptions(options), false);
  },
  async open(split, options, ctx) {
    return new JsonLinesSource(await openLines(split, lineOptions(options), ctx), options, ctx).filtered();
  },
});

export const output: OutputFormat<JsonlOutputOptions> = {
  async check({ compression }, ctx) {
    layoutOf(ctx);
    if (compression) await loadCompressor(compression);
  },
  async prepare({ compression }, ctx) {
    const layout = layoutOf(ctx);
    return {
      ...(await loadEnding(".jsonl", compression)),
      open: (out) => new JsonLinesWriter(out, ctx, layout),
    };
  },
};
