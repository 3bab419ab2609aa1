import type { KeyValueInputOptions } from "../../../dsl/formats/key-value.js";
import { withFieldRules } from "../fields/index.js";
import { type LineSplit, lineAt, packsLines, planLines } from "../lines/index.js";
import { withNullMarks } from "../lines/null-marks.js";
import { checkSeparator } from "../lines/options.js";
import { openFields } from "../text/open-fields.js";

export const input = withFieldRules<KeyValueInputOptions, LineSplit>({
  positional: true,
  packs: packsLines,
  lineAt,
  joinsSplits: true,
  async plan(options, ctx) {
    checkSeparator("separator", options.separator);
    return withNullMarks(await planLines(ctx, options), ctx);
  },
  open: (split, options, ctx) => openFields(split, options, ctx, "fields"),
});
