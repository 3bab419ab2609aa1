/** Random flows as source text, with their inputs, and what the model and SQL make of them. */
import { decimal, ModelRows, type Row, z } from "./model.js";
import { type Column, Random, STORED } from "./random-columns.js";
import { OPERATORS } from "./random-operators.js";
import { PARAMS, type Table } from "./random-parts.js";

export interface Source extends Table {
  readonly format: "jsonl" | "csv" | "parquet";
  readonly schema: string;
  readonly rows: Row[];
}

export interface RandomFlow {
  readonly sources: Source[];
  /** The body of `build`. */
  readonly body: string;
  readonly text: string;
  /** SQL that names each table. */
  readonly withClause: string;
  readonly outputs: Record<string, Table>;
  readonly operators: string[];
}

function randomSource(random: Random, withOrder: boolean): Source {
  const format = random.one(["jsonl", "jsonl", "csv", "parquet"] as const);
  const kinds = [...random.some(Object.keys(STORED), 4), "int", "string"] as (keyof typeof STORED)[];
  const fields = random.shuffled(kinds).map((kind) => {
    const gap = random.one(["", "", ".nullable()", ".nullable()", ".optional()", ".nullish()"]);
    const gaps = [...(gap.includes("null") ? [null] : []), ...(/optional|nullish/.test(gap) ? [undefined] : [])];
    // An empty cell is null.
    const values: unknown[] = STORED[kind].values.filter((value) => value !== "" || format !== "csv");
    const spread = random.one(["even", "even", "hot", "wide"]);
    const next = () => {
      if (gaps.length > 0 && random.oneIn(5)) return random.one(gaps);
      if (spread === "wide" && kind === "int") return random.below(200);
      if (spread === "wide" && kind === "string") return `k${random.below(200)}`;
      return spread === "hot" && !random.oneIn(4) ? values[0] : random.one(values);
    };
    return { name: random.name(), kind, schema: STORED[kind].schema + gap, next };
  });
  const most = random.one([0, 1, 6, 12, 25, 25, 60, 60, 150, 400]);
  return {
    name: random.name("in"),
    format,
    columns: fields.map(({ name, kind }) => ({ name, kind })),
    schema: `z.object({ ${fields.map(({ name, schema }) => `${name}: ${schema}`).join(", ")} })`,
    rows: Array.from({ length: most }, () => Object.fromEntries(fields.map(({ name, next }) => [name, next()]))),
    order: withOrder ? "input" : undefined,
    most,
  };
}

/** With `inSql`, it has only what SQL can say, which leaves out all that depends on input order. */
export function randomFlow(seed: number, inSql = false): RandomFlow {
  const random = new Random(seed);
  const all = Array.from({ length: 1 + random.below(3) }, () => randomSource(random, !inSql));
  const tables: (Table & { code?: string; sql?: string; operator?: string; uses?: Table[] })[] = [...all];
  // A flow that keeps to a few operators has them follow one another.
  const names = random.oneIn(2)
    ? Object.keys(OPERATORS)
    : random.shuffled(Object.keys(OPERATORS)).slice(0, 5).concat("regroup", "extend");
  for (const length = tables.length + 2 + random.below(7); tables.length < length; ) {
    const table = random.oneIn(6) ? random.one(tables) : (tables.at(-1) as Table);
    const [operator, other] = [random.one(names), random.one(random.oneIn(2) ? all : tables)];
    const step = OPERATORS[operator](random, table, other);
    if (!step || (inSql && !step.sql)) continue;
    const uses = step.code.includes(`(${other.name}.`) ? [table, other] : [table];
    // SQL promises an order only where it sorts.
    const { columns, order, most } = { ...table, ...(inSql && { order: undefined }), ...step };
    tables.push({
      name: random.name("t"),
      columns,
      order,
      most,
      code: table.name + step.code,
      sql: step.sql,
      operator,
      uses,
    });
  }
  const more = random.oneIn(2) ? random.some(tables, 2) : [];
  const outputs = {
    output: tables.at(-1) as Table,
    ...Object.fromEntries(more.map((table, i) => [`more${i}`, table])),
  };
  const used = new Set<Table>(Object.values(outputs));
  for (const table of tables.toReversed()) if (used.has(table)) for (const each of table.uses ?? []) used.add(each);
  const steps = tables.filter((table) => table.code && used.has(table));
  const sources = all.filter((source) => used.has(source));
  const writes = Object.entries(outputs).map(([name, table]) => `${name}: ${table.name}.write(to.jsonl())`);
  const body = [...steps.map(({ name, code }) => `const ${name} = ${code};`), `return { ${writes.join(", ")} };`].join(
    "\n    ",
  );
  const text = `import { decimal, defineFlow, from, to } from "millrace";
import * as z from "zod";

export default defineFlow({
  name: "random-${seed}",
  inputs: {
    ${sources.map(({ name, format, schema }) => `${name}: from.${format}({ value: ${schema} }),`).join("\n    ")}
  },
  params: z.object({ count: z.int(), bound: z.number(), word: z.string() }),
  build: ({ ${sources.map(({ name }) => name).join(", ")} }, params) => {
    ${body}
  },
});
`;
  const withClause = `WITH ${steps.map(({ name, sql }) => `${name} AS (${sql})`).join(",\n")}`;
  return { sources, body, text, withClause, outputs, operators: steps.map(({ operator }) => operator as string) };
}

/** Each output's rows, by running the same text on the model. */
export function modelOutputs({ sources, body }: RandomFlow): Record<string, Promise<Row[]>> {
  const inputs = sources.map(({ rows }) => new ModelRows(Promise.resolve(rows), PARAMS));
  const build = new Function("z", "decimal", "to", "params", ...sources.map(({ name }) => name), body);
  return build(z, decimal, { jsonl() {} }, PARAMS, ...inputs);
}

function comparableValue(value: unknown, kind?: Column["kind"]): unknown {
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) return value.map((item) => JSON.stringify(comparableValue(item))).sort();
  if (value instanceof Date) return value.toISOString();
  // The odd fraction keeps a round value from lying where a last digit would tip it.
  if (kind === "rough")
    return Math.abs(Number(value)) > 1e4
      ? (Number(value) * 1.0137).toPrecision(10)
      : Math.floor(Number(value) * 1e6 + 0.3137);
  return typeof value === "bigint" || kind === "wide" ? Number(value) : value;
}

/** A line for each row, which is the same from every source. They are sorted, unless the table promises an order. */
export function comparable(rows: Row[], { columns, order }: Pick<Table, "columns" | "order">): string[] {
  const lines = rows.map((row) => JSON.stringify(columns.map(({ name, kind }) => comparableValue(row[name], kind))));
  return order === "sorted" ? lines : lines.sort();
}
