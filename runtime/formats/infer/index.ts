/** Drafts an input's declaration from a sample file. */
import { isUtf8 } from "node:buffer";
import { UsageError } from "../../errors.js";
import { type InputFile, listFiles } from "../files/index.js";
import { TextBlock } from "../lines/index.js";
import { readRange } from "../lines/open.js";
import { draftCsvInput } from "./csv.js";
import { draftJsonlInput } from "./jsonl.js";

const SAMPLE_BYTES = 1024 * 1024;
/** A first line is waited for up to this length. */
const MAX_SAMPLE_BYTES = 64 * 1024 * 1024;
/** An object or an array, and not a log's `[2026-03-01 10:00]`. */
const JSON_START = /^\s*(?:\{|\[\s*(?:["{[]|-?[\d.]+\s*[,\]]))/;

export interface DraftedInput {
  readonly format: "text" | "csv" | "jsonl" | "parquet" | "sequenceFile";
  /** An expression such as `from.csv({ ... })`, which uses only `from` and `z`. */
  readonly source: string;
}

/** `path` is anything that `--input` takes; its first file with any bytes is the sample. Throws `UsageError`. */
export async function inferSchema(path: string): Promise<DraftedInput> {
  const files = await listFiles({ paths: [path], exclude: [] });
  const file = files.find(({ size, sequential }) => size > 0 || sequential);
  if (file === undefined) throw new UsageError(`${path} is empty, so no schema can be drafted from it.`);
  const magic = (await readRange({ ...file, compression: undefined }, 0, 4)).toString("latin1");
  if (magic === "PAR1") {
    return { format: "parquet", source: await (await import("./parquet.js")).draftParquetInput(file) };
  }
  if (magic.startsWith("SEQ") && magic[3] < "\t") {
    const { draftSequenceFileInput } = await import("../sequence-file/draft.js");
    return { format: "sequenceFile", source: await draftSequenceFileInput(file) };
  }
  return draftTextInput(file);
}

async function draftTextInput(file: InputFile): Promise<DraftedInput> {
  const range = { from: 0, last: Number.POSITIVE_INFINITY };
  const block = await TextBlock.open(file, { ...range, terminators: "\r\n", blockBytes: SAMPLE_BYTES });
  try {
    let start = await block.load(0);
    while (!block.ended && !block.text.includes("\n") && block.length < MAX_SAMPLE_BYTES) start = await block.load(0);
    const sample = block.bytes.subarray(start, block.ended ? block.length : block.text.lastIndexOf("\n") + 1);
    if (!isUtf8(sample) || sample.includes(0)) {
      throw new UsageError(
        `${file.path} is not Parquet, a SequenceFile or UTF-8 text. ` +
          "If it is text in another encoding, draft the schema from a copy in UTF-8, and then declare its encoding.",
      );
    }
    if (!JSON_START.test(block.text.slice(start))) {
      const source = draftCsvInput(file.path, block, start);
      return source === undefined ? { format: "text", source: "from.text()" } : { format: "csv", source };
    }
    const lines = sample.toString().split("\n");
    return {
      format: "jsonl",
      source: draftJsonlInput(
        file.path,
        lines.filter((line) => line.trim() !== ""),
      ),
    };
  } finally {
    await block.close();
  }
}
