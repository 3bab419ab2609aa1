/** Conditions as a flow hands them to a reader. */
import fc from "fast-check";
import type * as z from "zod";
import type { Comparison } from "../../dsl/flow/comparison.js";
import { readSchema } from "../../dsl/read-schema.js";
import { testOf } from "../../runtime/codec/comparisons.js";
import type { FieldTest } from "../../runtime/formats/format.js";

type Row = Record<string, unknown>;

export function whereOf(
  schema: z.ZodObject,
  tests: Record<string, Partial<Record<Comparison["operator"], unknown>>>,
): FieldTest[] {
  return Object.entries(tests).map(([field, test]) => ({
    field,
    node: readSchema(schema.shape[field], field).root,
    comparisons: Object.entries(test).map(([operator, value]) => ({ operator, value }) as Comparison),
  }));
}

export function passing(rows: readonly Row[], where: readonly FieldTest[]): Row[] {
  const tests = where.map(({ field, node, comparisons }) => ({ field, passes: testOf(comparisons, node) }));
  return rows.filter((row) => tests.every(({ field, passes }) => passes(row[field])));
}

/** On one or two fields, with bounds that are values of `rows` or next to them. */
export function anyWhere(schema: z.ZodObject, rows: readonly Row[]): fc.Arbitrary<FieldTest[]> {
  const onField = (field: string): fc.Arbitrary<FieldTest> => {
    const values = rows.map((row) => row[field]);
    const bound = fc.constantFrom(null, ...values, ...values, ...values.flatMap(neighboursOf));
    return fc
      .tuple(fc.constantFrom("eq", "not", "gt", "gte", "lt", "lte", "in"), bound, fc.array(bound, { maxLength: 3 }))
      .map(([operator, one, list]) => whereOf(schema, { [field]: { [operator]: operator === "in" ? list : one } })[0]);
  };
  return fc.array(fc.oneof(...Object.keys(schema.shape).map(onField)), { minLength: 1, maxLength: 2 });
}

function neighboursOf(value: unknown): unknown[] {
  if (value instanceof Date) return [new Date(value.getTime() - 1), new Date(value.getTime() + 1)];
  if (typeof value === "number") return [value - 0.001, value + 0.5, value * (1 + 2 ** -52)];
  if (typeof value === "bigint") return [value - 1n, value + 1n, Number(value)];
  return typeof value === "string" ? [`${value}1`, value.slice(0, -1), value.toUpperCase()] : [];
}
