import type { OutputFormat } from "../format.js";
import { pairCheck } from "../shared/pair-check.js";

/** Checks each record against its schema, and keeps none. */
export const output: OutputFormat = {
  discards: true,
  prepare: async (_options, ctx) => ({ open: () => ({ write: pairCheck(ctx) }) }),
};
