/** HBase, over its REST gateway. */
import type { HbaseInputOptions, HbaseOutputOptions } from "../../../dsl/formats/hbase.js";
import type { InputFormat, OutputFormat } from "../format.js";
import { Gateway } from "./gateway.js";
import { resolveColumnNames } from "./layout.js";
import { type HbaseSplit, planRegions } from "./plan.js";
import { commitPuts, putsPart } from "./puts.js";
import { HbaseSource } from "./source.js";

export const input: InputFormat<HbaseInputOptions, HbaseSplit> = {
  plan: planRegions,
  open: async (split, options, ctx) => new HbaseSource(split, options, ctx),
};

export const output: OutputFormat<HbaseOutputOptions> = {
  prepare: async (options, ctx) => putsPart(options, ctx),
  check: async (options, ctx) => void (await resolveColumnNames(new Gateway(ctx.target, options.table), options, ctx)),
  commit: commitPuts,
};
