import type { Column } from "../../../dsl/columns.js";
import type { ParquetInputOptions, ParquetOutputOptions } from "../../../dsl/formats/parquet.js";
import { UsageError } from "../../base/index.js";
import type { OutputFormat } from "../format.js";
import { namedColumns, type RowSchemas } from "../shared/columns.js";
import { withFieldRules } from "../shared/fields/index.js";
import { loadPageCompressor } from "./codecs.js";
import { readFooter } from "./footer.js";
import { joinRowGroups, type ParquetSplit, planRowGroups } from "./plan.js";
import { headingsOf } from "./row-reader.js";
import { ParquetSource } from "./source.js";

export const input = withFieldRules<ParquetInputOptions, ParquetSplit>({
  packs: () => true,
  joinSplits: joinRowGroups,
  plan: planRowGroups,
  headings: async (split) => headingsOf(await readFooter(split)),
  open: async (split, options, ctx) => new ParquetSource(split, await readFooter(split), options, ctx),
});

export const output: OutputFormat<ParquetOutputOptions> = {
  async check({ compression }, ctx) {
    columnsToWrite(ctx);
    await loadPageCompressor(compression);
  },
  async prepare({ compression }, ctx) {
    const columns = columnsToWrite(ctx);
    const compressor = await loadPageCompressor(compression);
    const { ParquetFileWriter } = await import("./writer.js");
    return { extension: ".parquet", open: (out) => new ParquetFileWriter(out, ctx, columns, compressor) };
  },
};

function columnsToWrite(schemas: RowSchemas): Column[] {
  const columns = namedColumns(schemas, "to.parquet");
  if (columns.length === 0) throw new UsageError("to.parquet needs at least one field in its key or value.");
  return columns;
}
