/** A flow as data: the operators that its `build` called, and the columns that pass between them. */

import { findSourceMap } from "node:module";
import { basename } from "node:path";
import type * as z from "zod";
import { DeclarationError } from "../declaration-error.js";
import type { StageOptions } from "../job.js";
import type { Input, Output } from "../ports.js";
import type { SchemaTree } from "../schema-node.js";
import type { Comparison } from "./comparison.js";
import type { JoinKind } from "./row-types.js";

/** A value that each row has. It keeps its identity through `pick`, `omit` and `rename`, which are no operators. */
export interface FlowColumn {
  readonly id: number;
  /** The name that it was made with. */
  readonly name: string;
  readonly schema: z.ZodType;
  readonly tree: SchemaTree;
}

/** A row's columns, by their present names and in their order. */
export type RowFields = ReadonlyMap<string, FlowColumn>;

/** Stands for a parameter's value in `where` or `top`. */
export class ParamPlaceholder {
  constructor(readonly name: string) {}

  [Symbol.toPrimitive](): never {
    throw misusedParam(this.name);
  }
}

/** The value itself, or the parameter that it stands for. */
export function paramValue(value: unknown, params: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => paramValue(item, params));
  return value instanceof ParamPlaceholder ? ((params as Record<string, unknown>)[value.name] ?? null) : value;
}

export function withParams(comparisons: readonly Comparison[], params: unknown): Comparison[] {
  return comparisons.map(({ operator, value }) => ({ operator, value: paramValue(value, params) }));
}

export function misusedParam(name: string): DeclarationError {
  return new DeclarationError(
    `In build, the parameter "${name}" is only a placeholder, which where and top take. A function can read ctx.params.${name}.`,
  );
}

/** One of the user's functions. */
export interface FlowCall {
  readonly id: number;
  readonly fn: (...args: never[]) => unknown;
  readonly options: StageOptions & { setup?(ctx: unknown): unknown };
  readonly isAsync: boolean;
  readonly row: RowFields;
  /** What it must return, or each item of that. A filter has none. */
  readonly schema?: z.ZodType;
  /** The columns that it makes: the fields of its result if `isRow`, and otherwise the one that is its result. */
  readonly made: RowFields;
  readonly isRow: boolean;
}

export interface FlowAggregate {
  readonly kind: "count" | "countDistinct" | "sum" | "mean" | "min" | "max" | "quantile" | "collect" | "fold";
  readonly of?: FlowColumn;
  readonly result: FlowColumn;
  readonly share?: number;
  /** For `fold`. */
  readonly call?: FlowCall;
  readonly merge?: FlowCall;
}

export interface OrderedColumn {
  readonly column: FlowColumn;
  readonly descends: boolean;
}

/** A column that takes its value from the first source or from the second. */
export interface MergedColumn {
  readonly column: FlowColumn;
  readonly from: readonly [left: FlowColumn | undefined, right: FlowColumn | undefined];
}

export type OperatorKind =
  /** `key` is the record's key, and `value` a value that is not an object. */
  | {
      readonly kind: "read";
      readonly input: string;
      readonly port: Input;
      readonly fields: RowFields;
      readonly key?: FlowColumn;
      readonly value?: FlowColumn;
    }
  | {
      readonly kind: "where";
      readonly tests: readonly { readonly column: FlowColumn; readonly comparisons: readonly Comparison[] }[];
    }
  | { readonly kind: "call"; readonly call: FlowCall; readonly makesMany: boolean }
  | { readonly kind: "union"; readonly columns: readonly MergedColumn[] }
  /** The column of each of `keys` has the type in which the two sides are compared. */
  | {
      readonly kind: "join";
      readonly how: JoinKind;
      readonly keys: readonly MergedColumn[];
      readonly columns: readonly MergedColumn[];
    }
  | { readonly kind: "aggregate"; readonly keys: readonly FlowColumn[]; readonly aggregates: readonly FlowAggregate[] }
  /** The first rows of each group: `distinct` and `top`. */
  | {
      readonly kind: "first";
      readonly keys: readonly FlowColumn[];
      readonly order: readonly OrderedColumn[];
      readonly count: number | ParamPlaceholder;
    }
  | { readonly kind: "sort"; readonly order: readonly OrderedColumn[] }
  | {
      readonly kind: "reduce";
      readonly keys: readonly FlowColumn[];
      readonly keyFields: RowFields;
      readonly order: readonly OrderedColumn[];
      readonly call: FlowCall;
    }
  | {
      readonly kind: "write";
      readonly port: Output;
      readonly key?: FlowColumn;
      readonly value: FlowColumn | RowFields;
    };

export type Operator = OperatorKind & {
  readonly id: number;
  /** As the user wrote it, such as `groupBy(day).aggregate`. */
  readonly label: string;
  /** An error whose stack has the line that called it. */
  readonly site: { readonly stack?: string };
  readonly sources: readonly Operator[];
};

export type OperatorOf<Kind extends Operator["kind"]> = Extract<Operator, { readonly kind: Kind }>;

export interface FlowGraph {
  /** Those that lead to an output, each after its sources. */
  readonly operators: readonly Operator[];
  /** By output, the main one first. */
  readonly writes: ReadonlyMap<string, OperatorOf<"write">>;
  /** By id. */
  readonly calls: readonly FlowCall[];
}

/** Such as `extend(url) at flow.ts:12`. */
export function describeOperator({ label, site }: Pick<Operator, "label" | "site">): string {
  const [, path, line, column] = /([^(\s]+):(\d+):(\d+)\)?$/m.exec(site.stack ?? "") ?? [];
  if (path === undefined) return label;
  // A test runner that formats stacks itself leaves a bundle's positions as they are.
  const origin = findSourceMap(path)?.findOrigin(Number(line), Number(column));
  const at = origin && "fileName" in origin ? origin : { fileName: path, lineNumber: line };
  return `${label} at ${basename(at.fileName)}:${at.lineNumber}`;
}

export function callsOf(operator: Operator): FlowCall[] {
  if (operator.kind === "aggregate") return operator.aggregates.flatMap(({ call }) => call ?? []);
  return "call" in operator ? [operator.call] : [];
}
