import type * as z from "zod";
import { columnsOf, rowShapeOf } from "../../../dsl/columns.js";
import { readSchema } from "../../../dsl/read-schema.js";
import type { RowSchema } from "../format.js";

/** `name` labels the cells that have no name of their own. */
export function rowSchemaOf(zod: z.ZodType, name: "key" | "value"): RowSchema {
  const tree = readSchema(zod, name);
  return { zod, tree, shape: rowShapeOf(tree.root), columns: columnsOf(tree.root, name) };
}
