import { type CellReader, type Plain, showPlain } from "../../codec/index.js";
import { fieldsIn } from "../infer/parquet.js";
import { cellsOf } from "../infer/sample.js";
import { readFooter } from "../parquet/footer.js";
import { ParquetSource } from "../parquet/source.js";
import { type InputFile, wholeSplitOf } from "../shared/files/index.js";
import type { FolderValues } from "./folder-fields.js";

/** A line of JSON for each row, with the file's own types, a block at a time. */
export async function* parquetText(file: InputFile, folders: FolderValues): AsyncGenerator<string> {
  const footer = await readFooter(file);
  const fields = fieldsIn(footer);
  const names = fields.map(({ name }) => name);
  const value = { ...cellsOf({ kind: "object", fields }), read: (row: CellReader) => fields.map(() => row.plain()) };
  const ctx = { key: cellsOf({ kind: "null" }), value, params: {}, signal: new AbortController().signal };
  const source = new ParquetSource({ ...wholeSplitOf(file), groups: [0, footer.row_groups.length] }, footer, {}, ctx);
  const added = folders.filter(([name]) => !names.includes(name));
  const labels = [...names, ...added.map(([name]) => name)].map((name) => `${JSON.stringify(name)}:`);
  const addedCells = added.map(([, cell]) => cell);
  try {
    while (await source.fill()) {
      let text = "";
      while (source.next()) {
        const cells = (source.value() as Plain[]).concat(addedCells);
        text += `{${cells.map((cell, at) => labels[at] + showPlain(cell)).join(",")}}\n`;
      }
      yield text;
    }
  } finally {
    await source.close();
  }
}
