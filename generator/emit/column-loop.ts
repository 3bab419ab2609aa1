/** For an input that is stored in columns: one loop that makes each value from a batch, and calls the mapper. */

import { columnOf, isText } from "../../dsl/columns.js";
import type { PortModel } from "../../dsl/model.js";
import type { SchemaNode, SchemaTree } from "../../dsl/schema-node.js";
import type { SchemaSite } from "./place.js";
import { buildObject, type NodeOf } from "./shapes.js";
import { typeOf } from "./types.js";

/** Whether the value is an object whose fields can each be read alone. */
export function hasSeparateFields({ root }: SchemaTree): boolean {
  if (root.kind !== "object" || root.rest || root.lenient) return false;
  return !root.fields.some(({ node }) => node.lenient || ["plain", "null"].includes(columnOf(node, "").type));
}

export function hasColumnLoop(port: PortModel): boolean {
  return port.hasBatches === true && hasSeparateFields(port.value.tree) && keyOf(port) !== undefined;
}

/** Opens the loop over a batch's rows, in which `cellAt` reads these columns. */
export function loopHead(columns: readonly number[], constants: readonly string[] = []): string[] {
  return [
    ...columns.map((at) => `const { values: values${at}, slots: slots${at} } = batch.columns[${at}] as BatchCells;`),
    ...constants,
    `for (let { row, end${columns.length > 0 ? ", places" : ""} } = batch; row < end; row++) {`,
    "batch.row = row;",
    ...(columns.length > 0 ? ["const place = places[row] as number;"] : []),
  ];
}

export function cellAt(column: number, node: SchemaNode, type: string): string {
  const slot = `slots${column}[place] as number`;
  const field = columnOf(node, "");
  const cell = `values${column}${isText(field) ? `.at(${slot})` : `[${slot}]`}`;
  if (field.type !== "date") return `(${cell} as ${type})`;
  return field.mayBeEmpty ? `(dateUnlessEmpty(${cell}) as ${type})` : `new Date(${cell} as number)`;
}

/** `finish` gives the expression that puts a value through zod. */
export function columnLoop(port: PortModel, place: SchemaSite, finish: (value: string) => string): string[] {
  const root = place.tree.root as NodeOf<"object">;
  const fields = root.fields.map(({ name, node }, at) => {
    const cell = cellAt(at, node, typeOf(node, place.field(name)));
    return { name, node, value: node.kind === "int" ? `unboxed${cell}` : cell };
  });
  const { statements, result } = buildObject(fields, typeOf(root, place));
  return [
    ...loopHead(fields.map((_, at) => at)),
    ...statements,
    `const returned = map(${keyOf(port)}, ${finish(result)}, ctx);`,
    "if (returned !== undefined && isPromise(returned)) return returned;",
    "}",
    "return undefined;",
  ];
}

/** Undefined unless the key is nothing, or the row's number as it stands. */
function keyOf({ key: { tree } }: PortModel): string | undefined {
  const { root } = tree;
  if (tree.needsZod || root.lenient) return undefined;
  if (root.kind === "null") return "null";
  return root.kind === "int" && root.format === "safeint" ? "batch.start + place" : undefined;
}
