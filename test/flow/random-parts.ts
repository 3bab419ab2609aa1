/** The functions, tests, orders and aggregates that the operators of a random flow are given. */
import {
  type Column,
  conditionsOn,
  type Expression,
  isKey,
  isNumber,
  type Kind,
  literal,
  type Random,
  STORED,
  sqlLiteral,
  valuesFrom,
} from "./random-columns.js";

export interface Table {
  /** Of its constant, and in SQL. */
  readonly name: string;
  readonly columns: readonly Column[];
  /** The order that its rows are known to have. Where they have none, an operator must not depend on ties. */
  readonly order?: "input" | "sorted";
  /** It has no more rows than this. */
  readonly most: number;
}

export const PARAMS = { count: 2, bound: 0.5, word: "ab" };

export const namesOf = (columns: readonly Column[]) => columns.map(({ name }) => name).join(", ");
export const quoted = (columns: readonly Column[]) => columns.map(({ name }) => `"${name}"`).join(", ");
const of = <Of extends Expression>(expression: Of, { name }: Column): Of => ({
  ...expression,
  code: expression.code.replaceAll("$", `row.${name}`),
  sql: expression.sql.replaceAll("$", name),
});

export function someValue(random: Random, { columns }: Table) {
  const column = random.one(columns);
  return { ...of(random.one(valuesFrom(column)), column), name: random.name() };
}

export function someCondition(random: Random, { columns }: Table): Expression {
  const column = random.one(columns);
  return of(random.one(conditionsOn(column)), column);
}

/** A function and its options, in one of the ways in which it can read a row. */
export function call(random: Random, body: string): string {
  const fields = [...new Set(body.match(/(?<=row\.)\w+/g))].join(", ");
  return random.one([
    `(row, ctx) => (${body})`,
    `({ ${fields} }, ctx) => (${body.replaceAll("row.", "")})`,
    `(whole, ctx) => { const row = { ...whole }; return ${body}; }`,
    `async (row, ctx) => (${body})`,
    `async (row, ctx) => { if (Math.random() < 0.3) await new Promise(setImmediate); return ${body}; }, { concurrency: 4 }`,
  ]);
}

export function someTest(random: Random, column: Column): Expression {
  const values = isNumber(column) ? [1, 2, 0.5, 0.105, 2.25, -3, 1.999, 7n] : STORED[column.kind].values;
  const params = isNumber(column) ? ["count", "bound"] : column.kind === "string" ? ["word"] : [];
  const bound = (): Expression => {
    const name = params.length > 0 && random.oneIn(4) && random.one(params);
    const value = name ? PARAMS[name] : random.one(values);
    return { code: name ? `params.${name}` : literal(value), sql: sqlLiteral(value) };
  };
  const [a, b] = [bound(), bound()];
  const members = random.some(values, 5);
  const [code, sql] = random.one([
    ["null", "$ IS NULL"],
    ["{ not: null }", "$ IS NOT NULL"],
    [a.code, `$ = ${a.sql}`],
    [`{ not: ${a.code} }`, `$ <> ${a.sql}`],
    [`{ gt: ${a.code} }`, `$ > ${a.sql}`],
    [`{ gte: ${a.code} }`, `$ >= ${a.sql}`],
    [`{ lte: ${a.code} }`, `$ <= ${a.sql}`],
    [`{ lt: ${a.code}, not: ${b.code} }`, `$ < ${a.sql} AND $ <> ${b.sql}`],
    [`{ in: [${members.map(literal).join(", ")}] }`, `$ IN (${members.map(sqlLiteral).join(", ")})`],
  ]);
  return { code: `${column.name}: ${code}`, sql: sql.replaceAll("$", column.name) };
}

/** An order that leaves no doubt: in input order, any will do, and otherwise it takes in every field that is kept. */
export function someOrder(random: Random, table: Table) {
  const keys = table.columns.filter(isKey);
  const isStable = table.order === "input";
  const order = (isStable ? random.some(keys, 2) : random.shuffled(keys)).map(({ name }) => [
    name,
    random.one(["asc", "desc"]),
  ]);
  const columns = isStable ? table.columns : keys;
  return {
    columns,
    pick: columns.length < table.columns.length ? `.pick(${quoted(columns)})` : "",
    code: `{ ${order.map(([name, direction]) => `${name}: "${direction}"`).join(", ")} }`,
    sql: `ORDER BY ${order.map(([name, direction]) => `${name} ${direction} NULLS LAST`).join(", ")}`,
  };
}

export function someAggregate(random: Random, table: Table): Expression & Column {
  const column = random.one(table.columns);
  const { name, kind } = column;
  const share = random.one([0, 0.25, 0.5, 0.9, 1]);
  const condition = someCondition(random, { ...table, columns: [column] });
  const passed = `Number(${condition.code.replace("ctx.params.count", "2")})`;
  const choices: [code: string, sql: string, kind: Kind][] = [
    ["count()", "count(*)", "int"],
    [`count("${name}")`, `count(${name})`, "int"],
    [`fold(z.int(), (row) => ${passed}, (x, y) => x + y)`, `sum((${condition.sql})::INT)`, "int"],
  ];
  if (isKey(column)) {
    choices.push(
      [`countDistinct("${name}")`, `count(DISTINCT ${name})`, "int"],
      [`min("${name}")`, `min(${name})`, kind],
      [`max("${name}")`, `max(${name})`, kind],
      [`collect("${name}")`, `coalesce(list(${name}) FILTER (${name} IS NOT NULL), [])`, "list"],
    );
  }
  if (isNumber(column)) {
    const sum = `coalesce(sum(${name}), 0)`;
    choices.push(
      [`sum("${name}")`, sum, kind === "mixed" ? "rough" : kind],
      [`sum("${name}")`, sum, kind === "mixed" ? "rough" : kind],
      [`mean("${name}")`, `avg(${name})`, "rough"],
      [`quantile("${name}", ${share})`, `quantile_cont(${name}::DOUBLE, ${share})`, "rough"],
    );
  }
  if (["int", "bigint", "decimal", "wide"].includes(kind))
    choices.push([`sum("${name}", { as: "string" })`, `coalesce(sum(${name}), 0)`, "wide"]);
  const [code, sql, made] = random.one(choices);
  return { name: random.name(), code, sql, kind: made };
}
