/** The kinds of field in random flows: their values, and expressions of them in TypeScript and in SQL. */

export class Random {
  private names = 0;
  constructor(private state: number) {}

  /** From 0 to below `limit`, by mulberry32. */
  below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % limit;
  }
  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }
  one<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
  /** From one to `most` of the items, in any order. */
  some<Item>(items: readonly Item[], most: number): Item[] {
    return this.shuffled(items).slice(0, 1 + this.below(most));
  }
  shuffled<Item>(items: readonly Item[]): Item[] {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }
  /** A name that it has not given before. */
  name(prefix = "c"): string {
    return `${prefix}${this.names++}`;
  }
}

const DAYS = ["2024-02-29", "1969-12-31", "2024-03-01", "2031-01-01"];

export const STORED = {
  int: { schema: "z.int()", sql: "BIGINT", values: [1, 0, 2, 3, -3, 7, 100, 2 ** 33] },
  float: { schema: "z.number()", sql: "DOUBLE", values: [1, 0, 0.5, -0.125, 2, 2.25, -3, 1000.75] },
  decimal: { schema: "decimal(2)", sql: "DECIMAL(15,2)", values: [1, 0.1, 0.2, 0.5, -0.04, 2, 2.25, 19.99, -3] },
  bigint: { schema: "z.bigint()", sql: "BIGINT", values: [1n, 0n, 2n, -3n, 7n, 2n ** 33n] },
  string: { schema: "z.string()", sql: "VARCHAR", values: ["a", "b", "ab", "Z", "é", "10", "9", "a b", ""] },
  boolean: { schema: "z.boolean()", sql: "BOOLEAN", values: [true, false] },
  day: { schema: "z.iso.date()", sql: "VARCHAR", values: DAYS },
  date: { schema: "z.date()", sql: "TIMESTAMP", values: DAYS.map((day) => new Date(`${day}T12:30:00.250Z`)) },
};

/** `mixed` holds numbers of unlike schemas. A `rough` one depends on the order of additions, so nothing compares it. */
export type Kind = keyof typeof STORED | "mixed" | "rough" | "wide" | "list" | "object";

export interface Column {
  readonly name: string;
  readonly kind: Kind;
}

export const isNumber = ({ kind }: Column) => ["int", "float", "decimal", "bigint", "mixed"].includes(kind);
export const isKey = (column: Column) => column.kind in STORED || column.kind === "mixed";
export const areAlike = (a: Column, b: Column) => isKey(a) && (a.kind === b.kind || (isNumber(a) && isNumber(b)));
/** No one schema holds both bigints and fractions. */
export const canUnite = (a: Column, b: Column) =>
  areAlike(a, b) &&
  [a, b].every(({ kind }) => ![a.kind, b.kind].includes("bigint") || kind === "int" || kind === "bigint");
export const unite = (a: Column, b: Column): Column =>
  a.kind === b.kind ? a : { name: a.name, kind: [a.kind, b.kind].includes("bigint") ? "bigint" : "mixed" };

export function literal(value: unknown): string {
  if (value instanceof Date) return `new Date("${value.toISOString()}")`;
  return typeof value === "bigint" ? `${value}n` : JSON.stringify(value);
}

export function sqlLiteral(value: unknown): string {
  if (value instanceof Date) return `TIMESTAMP '${value.toISOString().slice(0, -1)}'`;
  return typeof value === "string" ? `'${value}'` : String(value ?? null);
}

/** `$` stands for the field. */
export interface Expression {
  readonly code: string;
  readonly sql: string;
}

export interface Value extends Expression {
  readonly kind: Kind;
  readonly schema: string;
}

const value = (kind: Kind, schema: string, code: string, sql: string): Value => ({ kind, schema, code, sql });

export function valuesFrom(column: Column): Value[] {
  const any = [value("boolean", "z.boolean()", "$ == null", "$ IS NULL")];
  if (isNumber(column)) {
    return [
      value("decimal", "decimal(2)", "Number($ ?? 0) * 0.125", "round(coalesce($, 0)::DECIMAL(28,4) * 0.125, 2)"),
      value("int", "z.int().nullable()", "$ == null ? null : Math.floor(Number($)) % 3", "floor($)::BIGINT % 3"),
      value("float", "z.number()", "Math.floor(Number($ ?? 1)) / 4", "floor(coalesce($, 1))::DOUBLE / 4"),
    ];
  }
  const own = {
    string: [
      value("int", "z.int()", '($ ?? "").length + ctx.params.count', "length(coalesce($, '')) + 2"),
      value("string", "z.string().nullable()", "$?.toUpperCase() ?? null", "upper($)"),
    ],
    day: [value("string", "z.string().nullable()", "$?.slice(0, 7) ?? null", "left($, 7)")],
    date: [value("int", "z.int().nullable()", "$?.getUTCFullYear() ?? null", "year($)")],
    list: [value("int", "z.int()", "$?.length ?? 0", "coalesce(len($), 0)")],
  };
  return own[column.kind] ?? any;
}

export function conditionsOn(column: Column): Expression[] {
  const known = { code: "$ != null", sql: "$ IS NOT NULL" };
  if (isNumber(column)) return [known, { code: "Number($ ?? 0) < ctx.params.count", sql: "coalesce($, 0) < 2" }];
  if (column.kind === "string") return [known, { code: '$ !== "b"', sql: "$ IS DISTINCT FROM 'b'" }];
  return column.kind === "boolean" ? [{ code: "$ !== false", sql: "$ IS NOT false" }] : [known];
}
