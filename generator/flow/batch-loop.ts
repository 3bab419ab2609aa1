/** For an input that is stored in columns, a stage is written a second time, as one loop over them. */

import { columnOf } from "../../dsl/columns.js";
import type { FlowColumn, OperatorOf } from "../../dsl/flow/graph.js";
import type { SchemaModel } from "../../dsl/model.js";
import type { CodecsFile } from "../codecs-file.js";
import { parameterName } from "../source-file.js";
import type { StageCode } from "./stage-code.js";

/** The names of an input's fields, after a decoder for each has been added. Undefined unless each can be read alone. */
export function addFieldDecoders(codecs: CodecsFile, stage: number, { tree }: SchemaModel): string[] | undefined {
  const { root } = tree;
  if (root.kind !== "object" || root.rest || root.lenient || tree.needsZod || tree.rewrites) return undefined;
  if (root.fields.some(({ node }) => node.lenient || ["plain", "null"].includes(columnOf(node, "").type)))
    return undefined;
  return root.fields.map(({ name, node }, at) => {
    codecs.decoder({ label: `stage${stage}Field${at}`, address: [], tree: { ...tree, root: node } });
    return name;
  });
}

export function batchLoop(code: StageCode, operator: OperatorOf<"read">, names: readonly string[]): string[] {
  const { used, typeOf } = code.parts;
  const columns = names
    .map((name, at) => ({ column: operator.fields.get(name) as FlowColumn, at }))
    .filter(({ column }) => used.of(operator).has(column));
  const values = columns.map(({ column, at }) => [column, `column${at}[row] as ${typeOf(column)}`] as const);
  code.isBatch = true;
  const body = code.continueFrom(operator, values, { scope: new Map(), skip: "continue;" });
  const decoders = names.map((_, at) => `codecs.stage${code.stage.id}Field${at}`);
  return [
    `task.batches([${decoders.join(", ")}], (batch, ${parameterName("ctx", body)}) => {`,
    ...columns.map(({ at }) => `const column${at} = batch.columns[${at}] as ArrayLike<unknown>;`),
    "for (let row = batch.row, end = batch.end; row < end; row++) {",
    "batch.row = row;",
    ...body,
    "}",
    "});",
  ];
}
