import type { KeyValueInputOptions } from "../../../dsl/formats/key-value.js";
import { withFieldRules } from "../shared/fields/index.js";
import { joinRanges } from "../shared/files/splits.js";
import { type LineSplit, lineAt, packsLines, planLines } from "../shared/lines/index.js";
import { withNullMarks } from "../shared/lines/null-marks.js";
import { checkSeparator } from "../shared/lines/options.js";
import { openFields } from "../text/open-fields.js";

export const input = withFieldRules<KeyValueInputOptions, LineSplit>({
  positional: true,
  packs: packsLines,
  lineAt,
  joinSplits: joinRanges,
  async plan(options, ctx) {
    checkSeparator("separator", options.separator);
    return withNullMarks(await planLines(ctx, options), ctx);
  },
  open: (split, options, ctx) => openFields(split, options, ctx, "fields"),
});
