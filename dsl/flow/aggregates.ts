/** The `a` of `aggregate((a) => …)`, and the types of its results. */

import * as z from "zod";
import { columnOf } from "../columns.js";
import { decimal } from "../decimal.js";
import { DeclarationError } from "../declaration-error.js";
import { typeText } from "../type-text.js";
import { innerOf, mayBeNull, numberKindOf, placesIn, resultSchema, withoutNull } from "./column-types.js";
import { type Draft, fieldNamed } from "./drafting.js";
import type { FlowAggregate, FlowColumn, RowFields } from "./graph.js";

/** Makes an aggregate once the name of its result is known. */
class Unnamed {
  constructor(readonly named: (name: string) => FlowAggregate) {}
}

/** `isWhole` says that there is no `groupBy`, so that the one group may be empty. */
export function draftAggregates(
  draft: Draft,
  fields: RowFields,
  isWhole: boolean,
  describe: (a: object) => object,
): FlowAggregate[] {
  const aggregate = (kind: FlowAggregate["kind"], schema: z.ZodType, more: Partial<FlowAggregate>) =>
    new Unnamed((name) => ({ kind, result: draft.column(name, schema), ...more }));
  const orNull = (schema: z.ZodType, of: FlowColumn) => (isWhole || mayBeNull(of) ? schema.nullable() : schema);
  const numeric = (kind: string, name: string, allowed: readonly unknown[]): FlowColumn => {
    const column = fieldNamed(fields, name);
    if (allowed.includes(numberKindOf(column))) return column;
    const advice = kind === "sum" && numberKindOf(column) === "wide" ? ' Add { as: "string" }.' : "";
    throw new DeclarationError(`${kind} cannot take "${name}", which is ${typeText(column.tree.root)}.${advice}`);
  };
  const average = (kind: "mean" | "quantile", name: string, share?: number) => {
    const of = numeric(kind, name, ["int", "decimal", "float", "bigint"]);
    return aggregate(kind, orNull(z.number(), of), { of, share });
  };
  const extreme = (kind: "min" | "max") => (name: string) => {
    const of = fieldNamed(fields, name);
    if (columnOf(innerOf(of), name).type === "plain")
      throw new DeclarationError(`${kind} cannot order "${name}", which is ${typeText(of.tree.root)}.`);
    return aggregate(kind, orNull(withoutNull(of.schema), of), { of });
  };
  const a = {
    count: (name?: string) =>
      aggregate("count", z.int(), { of: name === undefined ? undefined : fieldNamed(fields, name) }),
    countDistinct: (name: string) => aggregate("countDistinct", z.int(), { of: fieldNamed(fields, name) }),
    sum(name: string, options?: { as: "string" }) {
      const isWide = options?.as === "string";
      const of = numeric("sum", name, ["int", "decimal", "bigint", isWide ? "wide" : "float"]);
      const plain = { int: z.int, float: z.number, bigint: z.bigint }[numberKindOf(of) as string];
      return aggregate("sum", isWide ? decimal(placesIn(of), { as: "string" }) : (plain?.() ?? decimal(placesIn(of))), {
        of,
      });
    },
    mean: (name: string) => average("mean", name),
    min: extreme("min"),
    max: extreme("max"),
    quantile(name: string, share: number) {
      if (!(share >= 0 && share <= 1)) throw new DeclarationError(`quantile takes a share from 0 to 1, not ${share}.`);
      return average("quantile", name, share);
    },
    collect(name: string) {
      const of = fieldNamed(fields, name);
      return aggregate("collect", z.array(withoutNull(of.schema)), { of });
    },
    fold: (schema: z.ZodType, of: unknown, merge: unknown) =>
      new Unnamed((name) => {
        const value = draft.column(name, resultSchema(schema));
        const made = { schema: value.schema, made: new Map([[value.name, value]]) };
        const calls = { call: draft.call(of, fields, {}, made), merge: draft.call(merge, new Map(), {}, made) };
        return aggregate("fold", isWhole ? value.schema.nullable() : value.schema, calls).named(name);
      }),
  };
  return Object.entries(describe(a) ?? {}).map(([name, unnamed]) => {
    if (unnamed instanceof Unnamed) return unnamed.named(name);
    throw new DeclarationError(`"${name}" must be an aggregate, such as a.count().`);
  });
}
