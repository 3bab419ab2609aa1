import type { OutputFormat } from "../format.js";
import { IGNORED_CELLS } from "./ignored-cells.js";

/** Checks each record against its schema, and keeps none. */
export const output: OutputFormat = {
  discards: true,
  async prepare(_options, ctx) {
    const write = (key: unknown, value: unknown): void => {
      ctx.key.write(IGNORED_CELLS, key);
      ctx.value.write(IGNORED_CELLS, value);
    };
    return { open: () => ({ write }) };
  },
};
