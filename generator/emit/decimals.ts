/** Expressions for decimals, which are rounded when a job makes them, and stored as scaled integers. */
import { placesOf, type SchemaNode } from "../../dsl/schema-node.js";
import type { SchemaSite } from "./place.js";
import type { NodeOf } from "./shapes.js";

export type DecimalNode = NodeOf<"float" | "string"> & { readonly places: number };

const FUNCTIONS = {
  float: { scale: "toScaled", unscale: "fromScaled", round: "roundDecimal", exact: "exactDecimal" },
  string: { scale: "wideToScaled", unscale: "wideFromScaled", round: "roundWide", exact: "exactWide" },
} as const;

/** What the expressions need from `millrace/codec`. */
export const DECIMAL_FUNCTIONS: readonly string[] = Object.values(FUNCTIONS).flatMap(Object.values);

export function isDecimal(node: SchemaNode): node is DecimalNode {
  return placesOf(node) !== undefined;
}

/** Checks a value that a job made, and gives its scaled integer: a number, or for a wide decimal a bigint. */
export function scaled(node: DecimalNode, value: string, place: SchemaSite): string {
  return `${FUNCTIONS[node.kind].scale}(${argumentsOf(node, value, place)})`;
}

export function unscaled({ kind, places }: DecimalNode, integer: string): string {
  return `${FUNCTIONS[kind].unscale}(${integer}, ${places})`;
}

/** Checks a value that a job made, and rounds it. */
export function rounded(node: DecimalNode, value: string, place: SchemaSite): string {
  return `${FUNCTIONS[node.kind].round}(${argumentsOf(node, value, place)})`;
}

/** Gives what was read as a decimal, or throws. */
export function exact({ kind, places }: DecimalNode, value: string, place: SchemaSite): string {
  return `${FUNCTIONS[kind].exact}(${value}, ${places}, ${place.label})`;
}

function argumentsOf({ kind, places }: DecimalNode, value: string, { label }: SchemaSite): string {
  return `check.${kind}(${value}, ${label}), ${places}, ${label}`;
}
