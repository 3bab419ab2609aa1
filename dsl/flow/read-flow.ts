/** Reads a flow's graph by calling its `build`, and describes its inputs and outputs as a job's. */

import { createHash } from "node:crypto";
import * as z from "zod";
import { textOf } from "../combine-nodes.js";
import { DeclarationError } from "../declaration-error.js";
import { inputsOf, type JobDeclaration, MAIN_INPUT, MAIN_OUTPUT } from "../job.js";
import type { Input } from "../ports.js";
import { isSchema } from "../zod-versions.js";
import { resultSchema } from "./column-types.js";
import type { FlowDeclaration } from "./define-flow.js";
import { Draft } from "./drafting.js";
import {
  type FlowColumn,
  type FlowGraph,
  misusedParam,
  type Operator,
  type OperatorOf,
  ParamPlaceholder,
} from "./graph.js";
import { RowsDraft } from "./rows.js";

/** For each input that is read by name, the fields of its value that the flow uses. */
export type UsedFields = Readonly<Record<string, readonly string[]>>;

export function isFlow(declared: unknown): declared is FlowDeclaration {
  return typeof (declared as Partial<FlowDeclaration> | undefined)?.build === "function";
}

export function readFlow(flow: FlowDeclaration): FlowGraph {
  const draft = new Draft();
  const ports = Object.entries(inputsOf(flow as unknown as JobDeclaration) ?? {});
  const inputs = Object.fromEntries(ports.map(([name, port]) => [name, readInput(draft, name, port)]));
  let isBuilt = false;
  const placeholder = (name: string) => (): ParamPlaceholder => {
    if (isBuilt) throw misusedParam(name);
    const made = new ParamPlaceholder(name);
    draft.loose.add(made);
    return made;
  };
  const params = {};
  for (const name of Object.keys(flow.params?.shape ?? {}))
    Object.defineProperty(params, name, { get: placeholder(name) });
  const built = flow.build((flow.input ? inputs[MAIN_INPUT] : inputs) as never, params as never);
  isBuilt = true;
  for (const { name } of draft.loose) throw misusedParam(name);

  const named = (
    isWrite(built) ? { [MAIN_OUTPUT]: built } : { [MAIN_OUTPUT]: undefined, ...(built as object) }
  ) as Record<string, unknown>;
  if (!Object.values(named).every(isWrite)) {
    throw new DeclarationError(
      'build must return rows.write(…), or several of those by name, of which one is "output".',
    );
  }
  // One `write` may be returned under two names.
  const writes = new Map(
    Object.entries(named).map(([name, write]) => [
      name,
      { ...(write as OperatorOf<"write">), label: `write(${name})` },
    ]),
  );
  const operators = new Set<Operator>();
  const visit = (operator: Operator): void => {
    if (operators.has(operator)) return;
    operator.sources.forEach(visit);
    operators.add(operator);
  };
  for (const write of writes.values()) visit(write);
  return { operators: [...operators], writes, calls: draft.calls };
}

/** The job that reads and writes what the flow does. */
export function declarationOf(flow: FlowDeclaration, graph: FlowGraph, used: UsedFields): JobDeclaration {
  const { build, input, inputs, ...same } = flow;
  const pruned = (port: Input, name: string): Input => {
    if (!Object.hasOwn(used, name)) return port;
    const { shape } = port.value as z.ZodObject;
    const value = z.object(Object.fromEntries(used[name].map((field) => [field, shape[field]])));
    return { ...port, value, wholeValue: port.value };
  };
  const { [MAIN_OUTPUT]: output, ...outputs } = Object.fromEntries(
    [...graph.writes].map(([name, { port }]) => [name, port]),
  );
  // Such a function waits on a service, which makes smaller tasks worth their while.
  const concurrency = graph.calls.find(({ options }) => options.concurrency)?.options.concurrency;
  return {
    ...same,
    ...(input && { input: pruned(input, MAIN_INPUT) }),
    ...(inputs && {
      inputs: Object.fromEntries(Object.entries(inputs).map(([name, port]) => [name, pruned(port, name)])),
    }),
    ...(concurrency && { map: { concurrency } }),
    output,
    outputs,
  };
}

/** Changes with anything in a graph but its functions' text and its lines. */
export function digestOfGraph({ operators }: FlowGraph): string {
  const columns = new Set<FlowColumn>();
  const simplified = (name: string, value: unknown): unknown => {
    if (name === "sources") return (value as Operator[]).map(({ id }) => id);
    if (["site", "schema", "port"].includes(name)) return undefined;
    if (value instanceof Map) return [...value];
    if (typeof value !== "object" || value === null) return typeof value === "bigint" ? `${value}n` : value;
    if (!("tree" in value)) return value;
    const column = value as FlowColumn;
    return columns.has(column) ? column.id : [column.id, textOf(column.tree), columns.add(column).size];
  };
  return createHash("sha256").update(JSON.stringify(operators, simplified)).digest("hex").slice(0, 16);
}

function isWrite(built: unknown): built is OperatorOf<"write"> {
  return (built as Operator | undefined)?.kind === "write";
}

function readInput(draft: Draft, input: string, port: Input): RowsDraft {
  if (port?.direction !== "input" || !isSchema(port.value)) {
    throw new DeclarationError(`The input "${input}" must be made by from.text(), from.csv({ value }) or the like.`);
  }
  const isPosition = port.traits?.keyIsPosition && !port.declared.key;
  const key = isPosition || port.key._zod.def.type === "null" ? undefined : draft.column("key", resultSchema(port.key));
  const value = "shape" in resultSchema(port.value) ? undefined : draft.column("value", resultSchema(port.value));
  const fields = value ? new Map() : draft.fields(port.value);
  if (key && fields.has("key"))
    throw new DeclarationError(`The input "${input}" has a key, and a field called "key" too. Rename the field.`);
  const operator = {
    ...draft.operator(readInput, `read(${input})`, [], () => ({ kind: "read", input, port, fields, key, value })),
    site: {},
  };
  const own = [key, value].flatMap((column) => (column ? [[column.name, column] as const] : []));
  return new RowsDraft(draft, operator, new Map([...own, ...fields]));
}
