/** A flow that is run with no `--output`: its result as tables of text. */
import { join } from "node:path";
import { type Column, columnsOf, isNumeric } from "../../dsl/columns.js";
import { outputsOf } from "../../dsl/job.js";
import { readSchema } from "../../dsl/read-schema.js";
import { placesOf } from "../../dsl/schema-node.js";
import { showValue } from "../base/index.js";
import type { ListedFile } from "../commit/index.js";
import { readDatasetFile, type WiredJob } from "../job/index.js";
import type { ResultTable } from "../ledger/index.js";

const MAX_ROWS = 100;
const MAX_CELL_LENGTH = 200;

/** Such a job can do without `--output`. A database must be named. */
export function writesOnlyFiles({ outputs }: WiredJob): boolean {
  return !Object.values(outputs).some(({ format }) => format.commit);
}

/** The outputs to show. None unless the job is a flow that writes only files. */
export function shownOutputsOf(job: WiredJob): string[] {
  const { flow, outputs } = job;
  if (!flow || !writesOnlyFiles(job)) return [];
  return Object.keys(outputs).filter((name) => !outputs[name].format.discards);
}

/** `files` are the output's parts in `folder`, in the intermediate format. */
export async function readTable(
  job: WiredJob,
  name: string,
  folder: string,
  files: readonly ListedFile[],
): Promise<ResultTable> {
  const port = outputsOf(job.declaration)[name];
  const sides = (["key", "value"] as const).map((side) => {
    const { root } = readSchema(port[side], side, "output");
    const columns = columnsOf(root, side);
    const isSpread = root.kind === "object" || columns[0]?.name !== side;
    const cellsOf = (given: unknown): string[] =>
      columns.map((column, at) =>
        cellText(isSpread ? Object(given)[root.kind === "object" ? column.name : at] : given, column),
      );
    return { columns, cellsOf };
  });
  const rows: string[][] = [];
  for (const file of files) {
    if (rows.length === MAX_ROWS) break;
    for await (const pairs of readDatasetFile(job, name, join(folder, file.name), file.bytes)) {
      for (const pair of pairs.slice(0, MAX_ROWS - rows.length))
        rows.push(sides.flatMap(({ cellsOf }, at) => cellsOf(pair[at])));
      if (rows.length === MAX_ROWS) break;
    }
  }
  return {
    name,
    columns: sides.flatMap(({ columns }) => columns.map((one) => ({ name: one.name, isNumeric: isNumeric(one) }))),
    rows,
    records: files.reduce((sum, { records }) => sum + records, 0),
  };
}

function cellText(value: unknown, { node }: Column): string {
  const places = placesOf(node);
  if (value === null || value === undefined) return "null";
  if (typeof value === "number" && places !== undefined) return value.toFixed(places);
  if (typeof value === "object") return showValue(value, MAX_CELL_LENGTH);
  const text = String(value);
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH).toWellFormed()}…` : text;
}
