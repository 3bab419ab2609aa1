/** Does for whole values what generated code does for cells, where values pass no generated code. */
import type { SchemaTree } from "../../dsl/schema-node.js";
import { copierOf } from "./copier.js";
import { exactDecimal, exactWide, roundDecimal, roundWide } from "./decimal.js";

type Change = (value: unknown) => unknown;

/** Gives a value that fits the schema with its decimals rounded. */
export function roundingOf(tree: SchemaTree): Change {
  return changing(tree, (value, places) =>
    typeof value === "number" ? roundDecimal(value, places) : roundWide(value, places),
  );
}

/** The same for an input: throws `BadRecordError` for a decimal that has too many places. */
export function exactnessOf(tree: SchemaTree, label: string): Change {
  return changing(tree, (value, places) =>
    (typeof value === "number" ? exactDecimal : exactWide)(value, places, label),
  );
}

function changing(tree: SchemaTree, change: (value: number | string, places: number) => unknown): Change {
  return tree.hasDecimals && tree.transform === undefined ? copierOf(tree, change) : (value) => value;
}
