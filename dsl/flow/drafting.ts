/** What the operators of one `build` share while it runs. */

import type * as z from "zod";
import { checkStageOptions } from "../check-declaration.js";
import { DeclarationError } from "../declaration-error.js";
import { readSchema } from "../read-schema.js";
import { isSchema } from "../zod-versions.js";
import { resultSchema } from "./column-types.js";
import {
  describeOperator,
  type FlowCall,
  type FlowColumn,
  type Operator,
  type OperatorKind,
  type OrderedColumn,
  type ParamPlaceholder,
  type RowFields,
} from "./graph.js";

export class Draft {
  readonly calls: FlowCall[] = [];
  /** The placeholders that `build` has read, and not yet given to an operator. */
  readonly loose = new Set<ParamPlaceholder>();
  private columns = 0;
  private operators = 0;

  column(name: string, schema: z.ZodType): FlowColumn {
    return { id: this.columns++, name, schema, tree: readSchema(schema, name, "shuffle") };
  }

  /** The columns of what comes out of an object's schema. */
  fields(schema: z.ZodType): RowFields {
    const { shape } = (isSchema(schema) ? resultSchema(schema) : {}) as z.ZodObject;
    if (!shape) throw new DeclarationError("It takes the new row's schema, a z.object(), before the function.");
    return new Map(Object.entries(shape).map(([name, field]) => [name, this.column(name, resultSchema(field))]));
  }

  call(fn: unknown, row: RowFields, options: FlowCall["options"] = {}, made: Partial<FlowCall> = {}): FlowCall {
    if (typeof fn !== "function") throw new DeclarationError("It takes a function.");
    const { setup, ...stage } = options;
    checkStageOptions(stage, "options");
    const isAsync = fn.constructor.name === "AsyncFunction" || options.concurrency !== undefined;
    const call = {
      id: this.calls.length,
      fn,
      options,
      isAsync,
      row,
      made: new Map(),
      isRow: false,
      ...made,
    } as FlowCall;
    this.calls.push(call);
    return call;
  }

  /** Takes a value, or the placeholders in it. */
  given<Value>(value: Value): Value {
    for (const part of [value].flat()) this.loose.delete(part as ParamPlaceholder);
    return value;
  }

  operator(method: object, label: string, sources: readonly Operator[], describe: () => OperatorKind): Operator {
    return atCallOf(method, label, (site) => ({ ...describe(), id: this.operators++, label, site, sources }));
  }
}

/** `method` is the one that the user called. An error from `action` is reported with the line of that call. */
export function atCallOf<Result>(method: object, label: string, action: (site: Operator["site"]) => Result): Result {
  const site = {};
  Error.captureStackTrace(site, method as () => void);
  try {
    return action(site);
  } catch (error) {
    if (error instanceof DeclarationError) error.message = `${describeOperator({ label, site })}: ${error.message}`;
    throw error;
  }
}

export function fieldsNamed(fields: RowFields, names: readonly string[]): RowFields {
  if (names.some(Array.isArray))
    throw new DeclarationError('It takes the names one by one: ("a", "b"), or (...names).');
  return new Map(names.map((name) => [name, fieldNamed(fields, name)]));
}

export function fieldNamed(fields: RowFields, name: string): FlowColumn {
  const column = fields.get(name);
  if (column) return column;
  throw new DeclarationError(`There is no field "${name}". The fields are: ${[...fields.keys()].join(", ")}.`);
}

export function orderIn(fields: RowFields, order: Readonly<Record<string, unknown>> = {}): OrderedColumn[] {
  if (typeof order !== "object") throw new DeclarationError('An order is written as { field: "asc" } or "desc".');
  return Object.entries(order).map(([name, direction]) => {
    if (direction !== "asc" && direction !== "desc")
      throw new DeclarationError(`The order of "${name}" is "asc" or "desc".`);
    return { column: fieldNamed(fields, name), descends: direction === "desc" };
  });
}
