import type { TextInputOptions, TextOutputOptions } from "../../../dsl/formats/text.js";
import { loadCompressor } from "../compression/index.js";
import type { InputFormat, OutputFormat } from "../format.js";
import { checkOffsetKey, type LineSplit, lineAt, openLines, packsLines, planLines } from "../lines/index.js";
import { checkSeparator } from "../lines/options.js";
import { LineSource } from "./line-source.js";
import { LineWriter } from "./line-writer.js";

export const input: InputFormat<TextInputOptions, LineSplit> = {
  packs: packsLines,
  lineAt,
  joinsSplits: true,
  async plan(options, ctx) {
    checkOffsetKey(ctx.key, "from.text");
    return planLines(ctx, options);
  },
  async open(split, options, ctx) {
    return new LineSource(await openLines(split, options, ctx), options, ctx, "offset");
  },
};

export const output: OutputFormat<TextOutputOptions> = {
  async check({ separator }) {
    checkSeparator("separator", separator);
  },
  async prepare({ separator = "\t", compression, raw }, ctx) {
    const Writer = raw ? (await import("./raw-writer.js")).RawWriter : LineWriter;
    return {
      ...(compression && (await loadCompressor(compression))),
      open: (out) => new Writer(out, ctx, separator),
    };
  },
};
