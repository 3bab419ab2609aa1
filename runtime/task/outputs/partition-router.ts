import type { Column } from "../../../dsl/columns.js";
import { placesOf } from "../../../dsl/schema-node.js";
import { partitionFolder, remembered, showValue, UnwritableError } from "../../base/index.js";
import { ownField } from "../../codec/index.js";
import type { WriteContext } from "../../formats/index.js";
import { Queue, type RecordSpool } from "./record-spool.js";

/** The limit of nearly every file system. */
const MAX_FOLDER_BYTES = 255;

export class Partition extends Queue {
  constructor(
    /** Each of its folders, followed by a slash. */
    readonly folders: string,
    /** The fields, by their place in `partitionBy`, that are the empty string. */
    readonly emptyFields: readonly number[],
  ) {
    super();
  }
}

/** By the value of one field: the same for the next field, or for the last the partition. */
type Branches = Map<unknown, Branches | Partition>;

const NO_FIELDS: readonly number[] = [];

/** Finds each record's partition. */
export class PartitionRouter {
  readonly partitions: Partition[] = [];
  private readonly fields: readonly { readonly column: Column; readonly inKey: boolean }[];
  /** Whether a field's value may differ from what was emitted. */
  private readonly decodes: boolean;
  private readonly branches: Branches = new Map();

  constructor(
    partitionBy: readonly string[],
    { key, value }: Pick<WriteContext, "key" | "value">,
    private readonly spool: RecordSpool,
    private readonly onNew: () => void,
  ) {
    this.fields = partitionBy.map((name) => {
      const inKey = key.shape === "object" && key.columns.some((column) => column.name === name);
      return { column: (inKey ? key : value).columns.find((column) => column.name === name) as Column, inKey };
    });
    this.decodes = this.fields.some(
      ({ column, inKey }) => (inKey ? key : value).tree.rewrites || placesOf(column.node) !== undefined,
    );
  }

  /** For the pair that the spool has just encoded. */
  route(key: unknown, value: unknown): Partition {
    return this.decodes ? this.find(...this.spool.decodeLast()) : this.find(key, value);
  }

  private find(key: unknown, value: unknown): Partition {
    const { fields } = this;
    if (fields.length === 0) return this.partitions[0] ?? this.add(key, value);
    let found: Branches | Partition | undefined = this.branches;
    for (let level = 0; level < fields.length && found !== undefined; level++) {
      found = (found as Branches).get(comparable(this.cellAt(level, key, value)));
    }
    return (found as Partition | undefined) ?? this.add(key, value);
  }

  private cellAt(level: number, key: unknown, value: unknown): unknown {
    const { column, inKey } = this.fields[level];
    const row = (inKey ? key : value) as Record<string, unknown>;
    const cell = row[column.name];
    // A missing field called `constructor` must not be taken from the prototype.
    return typeof cell === "string" || typeof cell === "number" ? cell : (ownField(row, column.name) ?? null);
  }

  private add(key: unknown, value: unknown): Partition {
    // A slice of a string would pin its whole block.
    const cells = structuredClone(this.fields.map((_, level) => this.cellAt(level, key, value)));
    const folders = this.fields.map(({ column }, level) => `${folderOf(column, cells[level])}/`).join("");
    const empty = cells.includes("") ? cells.flatMap((cell, level) => (cell === "" ? level : [])) : NO_FIELDS;
    this.onNew();
    const partition = new Partition(folders, empty);
    let { branches } = this;
    for (const cell of cells.slice(0, -1))
      branches = remembered(branches, comparable(cell), () => new Map()) as Branches;
    branches.set(comparable(cells.at(-1)), partition);
    this.partitions.push(partition);
    return partition;
  }
}

function comparable(cell: unknown): unknown {
  return typeof cell === "object" && cell !== null ? (cell as Date).getTime() : cell;
}

function folderOf(column: Column, cell: unknown): string {
  const folder = partitionFolder(column.name, cell === null ? null : textOf(cell, column));
  const bytes = Buffer.byteLength(folder);
  if (bytes <= MAX_FOLDER_BYTES && folder.isWellFormed()) return folder;
  const problem =
    bytes > MAX_FOLDER_BYTES
      ? `makes a folder's name of ${bytes} bytes, and file systems allow ${MAX_FOLDER_BYTES}. Partition by a shorter field`
      : "holds half of a surrogate pair, which a folder's name cannot";
  throw new UnwritableError(`field "${column.name}": ${showValue(cell)} ${problem}`);
}

/** As Spark spells it. A time is in UTC. */
function textOf(cell: unknown, { node }: Column): string {
  if (cell instanceof Date) return cell.toISOString().replace(/^(\d{4}-.*)T(.*?)(\.000)?Z$/, "$1 $2");
  const places = placesOf(node);
  return typeof cell === "number" && places !== undefined ? cell.toFixed(places) : String(cell);
}
