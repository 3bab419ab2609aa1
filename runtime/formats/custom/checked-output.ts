import { roundingOf } from "../../codec/index.js";
import type { OutputFormat } from "../format.js";
import { pairCheck } from "../shared/pair-check.js";

/** Built-in formats check each pair as they encode it. A custom one may never call the encoders, so this does. */
export function withChecks(format: OutputFormat): OutputFormat {
  return {
    discards: format.discards,
    check: format.check?.bind(format),
    commit: format.commit?.bind(format),
    abort: format.abort?.bind(format),
    async prepare(options, ctx) {
      const parts = await format.prepare(options, ctx);
      const check = pairCheck(ctx);
      const [roundKey, roundValue] = [roundingOf(ctx.key.tree), roundingOf(ctx.value.tree)];
      return {
        extension: parts.extension,
        compress: parts.compress?.bind(parts),
        open(out) {
          const writer = parts.open(out);
          return {
            write(key, value) {
              check(key, value);
              writer.write(roundKey(key), roundValue(value));
            },
            heldBytes: writer.heldBytes?.bind(writer),
            flush: writer.flush?.bind(writer),
            close: writer.close?.bind(writer),
          };
        },
      };
    },
  };
}
