/** Each operator of a random flow, as source text and, where SQL can say it, as a query. */
import { areAlike, type Column, canUnite, isKey, type Random, unite } from "./random-columns.js";
import {
  call,
  namesOf,
  PARAMS,
  quoted,
  someAggregate,
  someCondition,
  someOrder,
  someTest,
  someValue,
  type Table,
} from "./random-parts.js";

export interface Step extends Partial<Omit<Table, "name">> {
  /** What follows the table's name. */
  readonly code: string;
  readonly sql?: string;
}

/** Returns nothing if it does not suit these tables. */
type Operator = (random: Random, table: Table, other: Table) => Step | undefined;

const MOST_JOINED = 40_000;

function aggregate(random: Random, table: Table, keys: Column[]): Step {
  const made = Array.from({ length: 1 + random.below(4) }, () => someAggregate(random, table));
  const grouping = keys.length > 0 ? `.groupBy(${quoted(keys)})` : "";
  // The order of a list is known only in input order, where a text of it shows it.
  const lists = table.order === "input" ? made.filter(({ kind }) => kind === "list") : [];
  const texts = lists.map((list) => ({ list, name: random.name(), kind: "string" as const }));
  const selected = [...keys.map(({ name }) => name), ...made.map(({ name, sql }) => `${sql} AS ${name}`)];
  return {
    code:
      `${grouping}.aggregate((a) => ({ ${made.map(({ name, code }) => `${name}: a.${code}`).join(", ")} }))` +
      texts.map(({ list, name }) => `.extend("${name}", z.string(), (row) => row.${list.name}.join())`).join(""),
    sql: `SELECT ${selected.join(", ")} FROM ${table.name} ${grouping && `GROUP BY ${namesOf(keys)}`}`,
    columns: [...keys, ...made, ...texts],
    order: undefined,
    most: grouping ? table.most : 1,
  };
}

/** Copies of the columns under new names. */
const renamed = (random: Random, columns: readonly Column[]) =>
  columns.map(({ kind }) => ({ name: random.name(), kind }));
const renaming = (old: readonly Column[], now: readonly Column[]) => ({
  code: `.rename({ ${old.map(({ name }, index) => `${name}: "${now[index].name}"`).join(", ")} })`,
  sql: old.map(({ name }, index) => `${name} AS ${now[index].name}`).join(", "),
});

/** Some columns of the left, each with one of the right that is like it. */
function pairUp(
  random: Random,
  left: readonly Column[],
  right: readonly Column[],
  most: number,
  suit = canUnite,
): [Column, Column][] {
  const free = random.shuffled(right);
  const pairs = random.shuffled(left).flatMap((column): [Column, Column][] => {
    const index = free.findIndex((other) => suit(column, other));
    return index < 0 ? [] : [[column, free.splice(index, 1)[0]]];
  });
  return pairs.slice(0, most);
}

function join(kind: "inner" | "left" | "full" | "semi" | "anti"): Operator {
  return (random, table, other) => {
    const right = renamed(random, other.columns);
    const pairs = pairUp(random, table.columns, right, random.oneIn(4) ? 2 : 1, kind === "full" ? canUnite : areAlike);
    const filters = kind === "semi" || kind === "anti";
    const most = filters ? table.most : (table.most + 1) * (other.most + 1);
    if (pairs.length === 0 || most > MOST_JOINED) return undefined;
    const names = renaming(other.columns, right);
    const added = filters ? [] : right.filter((column) => !pairs.some(([, key]) => key === column));
    const partners = new Map(kind === "full" ? pairs : []);
    const selected = table.columns.map((column) => {
      const partner = partners.get(column);
      return partner ? `coalesce(${column.name}, ${partner.name}) AS ${column.name}` : column.name;
    });
    const on = pairs.map(([a, b]) => `${a.name}: "${b.name}"`).join(", ");
    return {
      code: `.join(${other.name}${names.code}, { on: { ${on} }, kind: "${kind}" })`,
      sql: `SELECT ${[...selected, ...added.map(({ name }) => name)].join(", ")} FROM ${table.name} ${kind} JOIN
        (SELECT ${names.sql} FROM ${other.name}) ON ${pairs.map(([a, b]) => `${a.name} = ${b.name}`).join(" AND ")}`,
      columns: [...table.columns.map((column) => unite(column, partners.get(column) ?? column)), ...added],
      order: undefined,
      most,
    };
  };
}

/** Gives up on a table with no field that can be compared. */
const keyed =
  (operator: (random: Random, table: Table, keys: Column[]) => Step | undefined): Operator =>
  (random, table) =>
    table.columns.some(isKey) ? operator(random, table, random.some(table.columns.filter(isKey), 2)) : undefined;

function someObject(random: Random, table: Table) {
  const columns = [someValue(random, table), someValue(random, table), someValue(random, table)];
  return {
    columns,
    schema: `z.object({ ${columns.map(({ name, schema }) => `${name}: ${schema}`).join(", ")} })`,
    code: `{ ${columns.map(({ name, code }) => `${name}: ${code}`).join(", ")} }`,
    sql: `SELECT ${columns.map(({ name, sql }) => `${sql} AS ${name}`).join(", ")} FROM ${table.name}`,
  };
}

const someCount = (random: Random) =>
  random.one([
    ["params.count", PARAMS.count],
    ["1", 1],
    ["5", 5],
    ["1000", 1000],
  ] as const);

export const OPERATORS: Record<string, Operator> = {
  where: keyed((random, table, keys) => {
    const tests = keys.slice(0, random.oneIn(4) ? 2 : 1).map((column) => someTest(random, column));
    return {
      code: `.where({ ${tests.map(({ code }) => code).join(", ")} })`,
      sql: `FROM ${table.name} WHERE ${tests.map(({ sql }) => sql).join(" AND ")}`,
    };
  }),
  filter(random, table) {
    const { code, sql } = someCondition(random, table);
    return { code: `.filter(${call(random, code)})`, sql: `FROM ${table.name} WHERE ${sql}` };
  },
  reject(random, table) {
    const { code, sql } = someCondition(random, table);
    return { code: `.filter(${call(random, `${code} || ctx.reject("no")`)})`, sql: `FROM ${table.name} WHERE ${sql}` };
  },
  extend(random, table) {
    const made = someValue(random, table);
    const name = random.oneIn(4) ? random.one(table.columns).name : made.name;
    const kept = table.columns.filter((column) => column.name !== name);
    return {
      code: `.extend("${name}", ${made.schema}, ${call(random, made.code)})`,
      sql: `SELECT ${[...kept.map((column) => column.name), `${made.sql} AS ${name}`].join(", ")} FROM ${table.name}`,
      columns: [...kept, { name, kind: made.kind }],
    };
  },
  explode(random, table) {
    const [{ code, sql }, name] = [someCondition(random, table), random.name()];
    return {
      code: `.explode("${name}", z.int(), ${call(random, `${code} ? [2, 1] : []`)})`,
      sql: `SELECT *, unnest([2, 1]) AS ${name} FROM ${table.name} WHERE ${sql}`,
      columns: [...table.columns, { name, kind: "int" }],
      most: table.most * 2,
    };
  },
  map(random, table) {
    const { columns, schema, code, sql } = someObject(random, table);
    return { code: `.map(${schema}, ${call(random, code)})`, sql, columns };
  },
  flatMap(random, table) {
    const [{ columns, schema, code, sql }, condition] = [someObject(random, table), someCondition(random, table)];
    return {
      code: `.flatMap(${schema}, ${call(random, `(${condition.code} ? [1, 2] : []).map(() => (${code}))`)})`,
      sql: `${sql}, range(2) WHERE ${condition.sql}`,
      columns,
      most: table.most * 2,
    };
  },
  pick(random, table) {
    const chosen = random.some(table.columns, 4);
    const columns = table.columns.filter((column) => chosen.includes(column));
    return { code: `.pick(${quoted(columns)})`, sql: `SELECT ${namesOf(columns)} FROM ${table.name}`, columns };
  },
  omit(random, table) {
    const gone = random.one(table.columns);
    const columns = table.columns.filter((column) => column !== gone);
    if (columns.length === 0) return undefined;
    return { code: `.omit("${gone.name}")`, sql: `SELECT ${namesOf(columns)} FROM ${table.name}`, columns };
  },
  rename(random, table) {
    const old = random.some(table.columns, 2);
    const now = old.length === 2 ? [old[1], old[0]] : renamed(random, old);
    const columns = table.columns.map((column) => ({ ...column, name: (now[old.indexOf(column)] ?? column).name }));
    const sql = `SELECT ${renaming(table.columns, columns).sql} FROM ${table.name}`;
    return { code: renaming(old, now).code, sql, columns };
  },
  aggregate: (random, table) => aggregate(random, table, []),
  groupBy: keyed(aggregate),
  /** Groups by the first fields, by which the rows may be grouped already, and perhaps by another. */
  regroup: keyed((random, table, keys) => {
    const first = table.columns.filter(isKey).slice(0, 1 + random.below(2));
    return aggregate(random, table, [...new Set([...first, ...keys.slice(1)])]);
  }),
  inner: join("inner"),
  left: join("left"),
  full: join("full"),
  semi: join("semi"),
  anti: join("anti"),
  union(random, table, other) {
    const pairs = pairUp(random, table.columns, other.columns, 4);
    if (pairs.length === 0) return undefined;
    pairs.sort(([a], [b]) => table.columns.indexOf(a) - table.columns.indexOf(b));
    const [left, right] = [pairs.map(([column]) => column), pairs.map(([, column]) => column)];
    return {
      code: `.pick(${quoted(left)}).union(${other.name}.pick(${quoted(right)})${renaming(right, left).code})`,
      sql: `SELECT ${namesOf(left)} FROM ${table.name} UNION ALL SELECT ${namesOf(right)} FROM ${other.name}`,
      columns: pairs.map(([a, b]) => unite(a, b)),
      order: undefined,
      most: table.most + other.most,
    };
  },
  distinct: keyed((random, table, keys) => {
    if (table.order === "input") return { code: `.distinct(${quoted(keys)})`, order: undefined };
    const columns = table.columns.filter((column) => keys.includes(column));
    const pick = `.pick(${quoted(columns)})`;
    return {
      code: random.one([`${pick}.distinct()`, `.distinct(${quoted(keys)})${pick}`]),
      sql: `SELECT DISTINCT ${namesOf(columns)} FROM ${table.name}`,
      columns,
      order: undefined,
    };
  }),
  sortBy: keyed((random, table) => {
    const { columns, pick, code, sql } = someOrder(random, table);
    const query = `SELECT ${namesOf(columns)} FROM ${table.name} ${sql}`;
    return { code: `${pick}.sortBy(${code})`, sql: query, columns, order: "sorted" };
  }),
  top: keyed((random, table) => {
    const [{ columns, pick, code, sql }, [count, most]] = [someOrder(random, table), someCount(random)];
    return {
      code: `${pick}.top(${count}, ${code})`,
      sql: `SELECT ${namesOf(columns)} FROM ${table.name} ${sql} LIMIT ${most}`,
      columns,
      order: "sorted",
      most: Math.min(most, table.most),
    };
  }),
  groupTop: keyed((random, table, keys) => {
    const [{ columns, pick, code, sql }, [count, most]] = [someOrder(random, table), someCount(random)];
    return {
      code: `${pick}.groupBy(${quoted(keys)}).top(${count}, ${code})`,
      sql: `SELECT ${namesOf(columns)} FROM ${table.name}
        QUALIFY row_number() OVER (PARTITION BY ${namesOf(keys)} ${sql}) <= ${most}`,
      columns,
      order: undefined,
    };
  }),
  reduce: keyed((random, table, keys) => {
    const { pick, code } = someOrder(random, table);
    const options = table.order === "input" && random.oneIn(2) ? "" : `, { order: ${code} }`;
    const [key, rank, text] = [random.name(), random.name(), random.name()];
    const seen = random.one(table.columns.filter(isKey)).name;
    const reduce = `${random.one(["", "async "])}(key, rows, ctx) => {
      let rank = 0;
      for (const row of rows) {
        ctx.emit({ ${key}: String(key.${keys[0].name} ?? null), ${rank}: rank, ${text}: String(row.${seen} ?? null) });
        if (++rank === 4) break;
      }
    }`;
    const schema = `z.object({ ${key}: z.string(), ${rank}: z.int(), ${text}: z.string() })`;
    return {
      code: `${pick}.groupBy(${quoted(keys)}).reduce(${schema}, ${reduce}${options})`,
      columns: [
        { name: key, kind: "string" },
        { name: rank, kind: "int" },
        { name: text, kind: "string" },
      ],
      order: undefined,
    };
  }),
};
