import { anyOf, UNKNOWN_NODE } from "../../../dsl/combine-nodes.js";
import { DECIMAL_DIGITS, WIDE_DECIMAL_DIGITS } from "../../../dsl/decimal.js";
import { type FieldNode, placesOf, type SchemaNode } from "../../../dsl/schema-node.js";
import { eachLimited } from "../../base/index.js";
import { describeValue, simplifyName } from "../../codec/index.js";
import type { Source } from "../format.js";
import { readFooter } from "../parquet/footer.js";
import { input } from "../parquet/index.js";
import { layoutOf, leafTypeOf } from "../parquet/leaf-type.js";
import { type FileMetaData, parquetSchema, type SchemaTree } from "../parquet/library.js";
import { type Draft, isFinerThanDate, orEmpty, SCALARS } from "./draft.js";
import { cellsOf, readSample, type Sample, someFiles } from "./sample.js";
import { schemaSource } from "./source-text.js";

/** What a column holds, at any depth, that its type does not tell. */
interface Contents {
  /** A NaN is read as null. */
  nulls: boolean;
  infinities: boolean;
  fineTimes: boolean;
}

const NOTHING: Contents = { nulls: false, infinities: false, fineTimes: false };
const ANYTHING: Contents = { nulls: true, infinities: true, fineTimes: true };

/** A column, as each of the files that have it describes it. */
interface FileColumn {
  readonly name: string;
  readonly trees: SchemaTree[];
}

export async function draftParquet(sample: Sample): Promise<Draft> {
  const roots = await eachLimited(someFiles(sample), async (file) => parquetSchema(await readFooter(file)));
  const fieldOf = ({ name, trees }: FileColumn, contents: Contents): FieldNode => ({
    name,
    node: orEmpty(trees.map((tree) => fieldNode(tree, contents)).reduce(widerOf), {
      nullable: trees.length < roots.length,
    }),
  });
  const columns = columnsIn(roots);
  const differ = (column: FileColumn, one: Contents, other: Contents): boolean =>
    schemaSource(fieldOf(column, one).node) !== schemaSource(fieldOf(column, other).node);
  const seen = new Map(
    columns.filter((column) => differ(column, NOTHING, ANYTHING)).map((column) => [column, { ...NOTHING }]),
  );
  const contents = [...seen.values()];
  const value = cellsOf({ kind: "object", fields: [...seen.keys()].map((column) => fieldOf(column, ANYTHING)) });
  const visit = (source: Source): void => {
    for (const [index, cell] of (source.value() as unknown[]).entries()) note(cell, contents[index]);
  };
  const found = await readSample(sample, { format: input, options: {}, value, visit });
  found.requireReadable();
  // A cut time would go unnoticed, so a sample is not trusted to rule one out.
  for (const each of contents) each.fineTimes ||= !found.whole;
  const withTimes = (fineTimes: boolean): string =>
    [...seen]
      .filter(
        ([column, has]) => has.fineTimes === fineTimes && differ(column, NOTHING, { ...NOTHING, fineTimes: true }),
      )
      .map(([{ name }]) => describeValue(name))
      .join(", ");
  const [kept, cut] = [withTimes(true), withTimes(false)];
  return {
    format: "parquet",
    options: {},
    value: { kind: "object", fields: columns.map((column) => fieldOf(column, seen.get(column) ?? NOTHING)) },
    assumptions: [
      ...(kept && [`The times in ${kept} are strings, since a Date holds only milliseconds.`]),
      ...(cut && [`The times in ${cut} are whole milliseconds so far. Declare z.string() if finer ones may come.`]),
      ...found.assumptions(),
    ],
  };
}

/** Fields that hold whatever a file's columns do, to the last digit. */
export function fieldsIn(footer: FileMetaData): FieldNode[] {
  return parquetSchema(footer).children.map((tree) => ({ name: tree.element.name, node: fieldNode(tree, ANYTHING) }));
}

/** Files may differ in their columns, and in how they spell a name. */
function columnsIn(roots: readonly SchemaTree[]): FileColumn[] {
  const columns = new Map<string, FileColumn>();
  for (const { children } of roots) {
    const names = new Set(children.map(({ element }) => element.name));
    for (const tree of children) {
      const { name } = tree.element;
      const isAlike = (other: FileColumn): boolean =>
        !names.has(other.name) && simplifyName(other.name) === simplifyName(name);
      const column = columns.get(name) ?? [...columns.values()].find(isAlike) ?? { name, trees: [] };
      columns.set(column.name, column);
      column.trees.push(tree);
    }
  }
  return [...columns.values()];
}

/** A schema that reads a column of either type. */
function widerOf(one: SchemaNode, other: SchemaNode): SchemaNode {
  if (one.kind === "maybe" || other.kind === "maybe") {
    const [first, second] = [one, other].map((node) => (node.kind === "maybe" ? node.inner : node));
    return orEmpty(widerOf(first, second), { nullable: true });
  }
  if (one.kind === "null" || other.kind === "null") return anyOf([one, other]);
  if (one.kind === "array" && other.kind === "array") return { kind: "array", item: widerOf(one.item, other.item) };
  if (one.kind === "object" && other.kind === "object") {
    const names = new Set([...one.fields, ...other.fields].map(({ name }) => name));
    const nodeIn = ({ fields }: typeof one, name: string): SchemaNode =>
      fields.find((field) => field.name === name)?.node ?? { kind: "null" };
    return {
      kind: "object",
      fields: [...names].map((name) => ({ name, node: widerOf(nodeIn(one, name), nodeIn(other, name)) })),
    };
  }
  const marked = widerMarked(one, other) ?? widerMarked(other, one);
  if (marked) return marked;
  if (one.kind === other.kind) return one;
  const numbers = ["int", "bigint", "float"];
  const [narrow, wide] = [one, other].sort((a, b) => numbers.indexOf(a.kind) - numbers.indexOf(b.kind));
  return numbers.includes(narrow.kind) ? wide : UNKNOWN_NODE;
}

/** Undefined unless `one` is a decimal or a day, and some schema reads both. */
function widerMarked(one: SchemaNode, other: SchemaNode): SchemaNode | undefined {
  if (one.kind === "string" && one.day) {
    return other.kind === "date" || (other.kind === "string" && other.places === undefined) ? other : undefined;
  }
  const places = placesOf(one);
  if (places === undefined) return undefined;
  const otherPlaces = other.kind === "int" || other.kind === "bigint" ? 0 : placesOf(other);
  if (otherPlaces === undefined) return other.kind === "float" || other.kind === "string" ? other : undefined;
  const isWide = one.kind === "string" || other.kind === "string" || other.kind === "bigint";
  return { ...(isWide ? SCALARS.string : SCALARS.float), places: Math.max(places, otherPlaces) };
}

function note(value: unknown, contents: Contents): void {
  if (value === null || Number.isNaN(value)) contents.nulls = true;
  else if (typeof value === "number") contents.infinities ||= !Number.isFinite(value);
  else if (typeof value === "string") contents.fineTimes ||= isFinerThanDate(value);
  else if (typeof value === "object" && !(value instanceof Uint8Array)) {
    for (const member of Object.values(value)) note(member, contents);
  }
}

function fieldNode(tree: SchemaTree, contents: Contents): SchemaNode {
  const content = contentNode(tree, contents);
  const { repetition_type: repetition } = tree.element;
  return repetition === "REPEATED"
    ? { kind: "array", item: content }
    : orEmpty(content, { nullable: repetition === "OPTIONAL" });
}

function contentNode(tree: SchemaTree, contents: Contents): SchemaNode {
  const layout = layoutOf(tree);
  switch (layout.kind) {
    case "leaf":
      return leafNode(tree, contents);
    case "struct":
      return {
        kind: "object",
        fields: tree.children.map((child) => ({ name: child.element.name, node: fieldNode(child, contents) })),
      };
    case "variant":
      return UNKNOWN_NODE;
    case "list":
      return {
        kind: "array",
        item: (layout.item === layout.repeated ? contentNode : fieldNode)(layout.item, contents),
      };
    case "map": {
      const [key, value] = layout.repeated.children.map((child) => fieldNode(child, contents));
      return { kind: key.kind === "string" ? "record" : "map", key, value };
    }
  }
}

function leafNode({ element }: SchemaTree, contents: Contents): SchemaNode {
  const type = leafTypeOf(element);
  switch (type.kind) {
    case "boolean":
    case "bytes":
      return { kind: type.kind };
    case "date":
      return { kind: "string", day: true };
    case "integer":
      return element.type === "INT32" ? SCALARS.int : { kind: "bigint", format: type.unsigned ? "uint64" : "int64" };
    case "float":
    case "float16":
      return orEmpty(contents.infinities ? SCALARS.infinite : SCALARS.float, { nullable: contents.nulls });
    case "decimal": {
      const { precision = WIDE_DECIMAL_DIGITS } = element;
      if (precision > WIDE_DECIMAL_DIGITS) return type.scale === 0 ? SCALARS.bigint : SCALARS.string;
      return { ...(precision <= DECIMAL_DIGITS ? SCALARS.float : SCALARS.string), places: type.scale };
    }
    case "timestamp":
      return contents.fineTimes && type.unit !== "MILLIS" ? SCALARS.string : SCALARS.date;
    default:
      return SCALARS.string;
  }
}
