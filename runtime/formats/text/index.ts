import type { TextInputOptions, TextOutputOptions } from "../../../dsl/formats/text.js";
import type { OutputFormat } from "../format.js";
import { loadCompressor } from "../shared/compression/index.js";
import { withFieldRules } from "../shared/fields/index.js";
import { joinRanges } from "../shared/files/splits.js";
import { checkOffsetKey, type LineSplit, lineAt, packsLines, planLines } from "../shared/lines/index.js";
import { withNullMarks } from "../shared/lines/null-marks.js";
import { checkSeparator } from "../shared/lines/options.js";
import { LineWriter } from "./line-writer.js";
import { openFields } from "./open-fields.js";

export const input = withFieldRules<TextInputOptions, LineSplit>({
  positional: true,
  packs: packsLines,
  lineAt,
  joinSplits: joinRanges,
  async plan(options, ctx) {
    checkOffsetKey(ctx.key, "from.text");
    return withNullMarks(await planLines(ctx, options), ctx);
  },
  open: (split, options, ctx) => openFields(split, options, ctx, "offset"),
});

export const output: OutputFormat<TextOutputOptions> = {
  check: async ({ separator }) => checkSeparator("separator", separator),
  async prepare({ separator = "\t", compression, raw }, ctx) {
    const Writer = raw ? (await import("./raw-writer.js")).RawWriter : LineWriter;
    return {
      ...(compression && (await loadCompressor(compression))),
      open: (out) => new Writer(out, ctx, separator),
    };
  },
};
