import type { KeyValueInputOptions } from "../../../dsl/formats/key-value.js";
import type { InputFormat } from "../format.js";
import { type LineSplit, lineAt, openLines, packsLines, planLines } from "../lines/index.js";
import { checkSeparator } from "../lines/options.js";
import { LineSource } from "../text/line-source.js";

export const input: InputFormat<KeyValueInputOptions, LineSplit> = {
  packs: packsLines,
  lineAt,
  joinsSplits: true,
  async plan(options, ctx) {
    checkSeparator("separator", options.separator);
    return planLines(ctx, options);
  },
  async open(split, options, ctx) {
    return new LineSource(await openLines(split, options, ctx), options, ctx, "fields");
  },
};
