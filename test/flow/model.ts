/** What a flow means, over arrays and with no thought for speed. It shares no code with the compiler. */

export type Row = Record<string, unknown>;
type Order = Record<string, "asc" | "desc">;
type Aggregate = (rows: Row[]) => unknown;

/** Stands for any zod schema. Only a decimal changes a value. */
interface Schema {
  readonly places?: number;
  readonly shape?: Record<string, Schema>;
}

const schemaOf = (more: Schema = {}) => ({ ...more, nullable: () => schemaOf(more) });
export const z = new Proxy({}, { get: (_, name) => (shape) => schemaOf(name === "object" ? { shape } : {}) });
export const decimal = (places: number) => schemaOf({ places });

/** Half away from zero, from the first 15 digits. */
function made(schema: Schema, value) {
  if (schema.shape) return mapValues(schema.shape, (field, name) => made(field, value[name]));
  if (schema.places === undefined || value === null) return value;
  const [digits, exponent] = Math.abs(value).toExponential(14).split("e");
  return (Math.sign(value) * Math.round(Number(`${digits}e${Number(exponent) + schema.places}`))) / 10 ** schema.places;
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
const only = (row: Row, names: string[]): Row => Object.fromEntries(names.map((name) => [name, row[name] ?? null]));
const without = (row: Row, names: string[]): Row =>
  Object.fromEntries(Object.entries(row).filter(([name]) => !names.includes(name)));

/** Of two values that are not null. */
function compare(a, b): number {
  if (typeof a === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : a > b ? 1 : 0;
}

const keyOf = (row: Row, names: string[]) =>
  JSON.stringify(names.map((name) => (typeof row[name] === "bigint" ? Number(row[name]) : (row[name] ?? null))));

function groupsOf(rows: Row[], names: string[]): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const key = keyOf(row, names);
    groups.get(key)?.push(row) ?? groups.set(key, [row]);
  }
  return groups;
}

function sorted(rows: Row[], order: Order): Row[] {
  return rows.toSorted((a, b) => {
    for (const [name, direction] of Object.entries(order)) {
      const [x, y] = [a[name] ?? null, b[name] ?? null];
      const sign =
        x === null || y === null
          ? Number(x === null) - Number(y === null)
          : compare(x, y) * (direction === "asc" ? 1 : -1);
      if (sign !== 0) return sign;
    }
    return 0;
  });
}

const COMPARISONS = {
  gt: (value, bound) => compare(value, bound) > 0,
  gte: (value, bound) => compare(value, bound) >= 0,
  lt: (value, bound) => compare(value, bound) < 0,
  lte: (value, bound) => compare(value, bound) <= 0,
  not: (value, bound) => bound === null || compare(value, bound) !== 0,
  in: (value, bounds) => bounds.some((bound) => compare(value, bound) === 0),
};

function passes(value: unknown, test: unknown): boolean {
  if (test === null || value === null) return test === value;
  if (typeof test !== "object" || test instanceof Date) return compare(value, test) === 0;
  return Object.entries(test).every(([name, bound]) => COMPARISONS[name](value, bound));
}

const valuesOf = (rows: Row[], name: string) => rows.map((row) => row[name] ?? null).filter((value) => value !== null);
const ascending = (rows: Row[], name: string) => valuesOf(rows, name).sort(compare);

/** Exact for values of up to 9 places. */
function sumOf(values: unknown[]): number {
  const scaled = values.map((value) => BigInt(Number(value).toFixed(9).replace(".", "")));
  return Number(`${scaled.reduce((a, b) => a + b, 0n)}e-9`);
}

const AGGREGATES = {
  count: (name?: string) => (rows) => (name ? valuesOf(rows, name) : rows).length,
  countDistinct: (name: string) => (rows) =>
    new Set(valuesOf(rows, name).map((value) => keyOf({ value }, ["value"]))).size,
  sum: (name: string) => (rows) => sumOf(valuesOf(rows, name)),
  mean: (name: string) => (rows) => {
    const values = valuesOf(rows, name);
    return values.length === 0 ? null : sumOf(values) / values.length;
  },
  min: (name: string) => (rows) => ascending(rows, name)[0] ?? null,
  max: (name: string) => (rows) => ascending(rows, name).at(-1) ?? null,
  quantile: (name: string, share: number) => (rows) => {
    const values = ascending(rows, name).map(Number);
    const at = share * (values.length - 1);
    const [below, above] = [values[Math.floor(at)], values[Math.ceil(at)]];
    return values.length === 0 ? null : below + (above - below) * (at % 1);
  },
  collect: (name: string) => (rows) => valuesOf(rows, name),
  fold: (_schema, of, merge) => (rows) => (rows.length === 0 ? null : rows.map(of).reduce((a, b) => merge(a, b))),
} satisfies Record<string, (...given: never[]) => Aggregate>;

const aggregated = (rows: Row[], of): Row => mapValues(of(AGGREGATES), (aggregate: Aggregate) => aggregate(rows));

function joined(left: Row[], right: Row[], on: Record<string, string>, kind: string): Row[] {
  const [leftKeys, rightKeys] = [Object.keys(on), Object.values(on)];
  const groups = groupsOf(right, rightKeys);
  const matchesOf = (row: Row) =>
    leftKeys.some((name) => (row[name] ?? null) === null) ? [] : (groups.get(keyOf(row, leftKeys)) ?? []);
  if (kind === "semi" || kind === "anti") return left.filter((row) => matchesOf(row).length > 0 === (kind === "semi"));
  const rows = left.flatMap((row) => {
    const matches = matchesOf(row).map((match) => ({ ...row, ...without(match, rightKeys) }));
    return matches.length === 0 && kind !== "inner" ? [row] : matches;
  });
  if (kind !== "full") return rows;
  const matched = new Set(left.flatMap(matchesOf));
  const rest = right.filter((row) => !matched.has(row));
  return [...rows, ...rest.map((row) => ({ ...mapValues(on, (name) => row[name]), ...without(row, rightKeys) }))];
}

/** A field that is null may be missing from a row. */
export class ModelRows {
  constructor(
    readonly rows: Promise<Row[]>,
    private readonly params: object,
  ) {}

  private all(change: (rows: Row[]) => Row[] | Promise<Row[]>): ModelRows {
    return new ModelRows(this.rows.then(change), this.params);
  }

  private each(change: (row: Row, ctx: object) => Promise<Row[]>): ModelRows {
    return this.all(async (rows) =>
      (await Promise.all(rows.map((row) => change(row, { params: this.params, reject: () => false })))).flat(),
    );
  }

  where(tests: Row) {
    return this.all((rows) =>
      rows.filter((row) => Object.entries(tests).every(([name, test]) => passes(row[name] ?? null, test))),
    );
  }
  /** Only filters reject rows here. */
  filter(keep) {
    return this.each(async (row, ctx) => ((await keep(row, ctx)) ? [row] : []));
  }
  extend(name: string, schema: Schema, make) {
    return this.explode(name, schema, async (row, ctx) => [await make(row, ctx)]);
  }
  explode(name: string, schema: Schema, make) {
    return this.each(async (row, ctx) =>
      [...(await make(row, ctx))].map((one) => ({ ...row, [name]: made(schema, one) })),
    );
  }
  map(schema: Schema, make) {
    return this.flatMap(schema, async (row, ctx) => [await make(row, ctx)]);
  }
  flatMap(schema: Schema, make) {
    return this.each(async (row, ctx) => [...(await make(row, ctx))].map((one) => made(schema, one)));
  }
  pick(...names: string[]) {
    return this.each(async (row) => [only(row, names)]);
  }
  omit(...names: string[]) {
    return this.each(async (row) => [without(row, names)]);
  }
  rename(names: Record<string, string>) {
    return this.each(async (row) => [
      Object.fromEntries(Object.entries(row).map(([name, value]) => [names[name] ?? name, value])),
    ]);
  }
  aggregate(of) {
    return this.all((rows) => [aggregated(rows, of)]);
  }
  join(right: ModelRows, { on, kind = "inner" }) {
    return this.all(async (rows) => joined(rows, await right.rows, on, kind));
  }
  union(other: ModelRows) {
    return this.all(async (rows) => [...rows, ...(await other.rows)]);
  }
  distinct(...names: string[]) {
    return this.all((rows) => {
      const fields = names.length > 0 ? names : [...new Set(rows.flatMap(Object.keys))];
      return [...groupsOf(rows, fields).values()].map(([first]) => first);
    });
  }
  sortBy(order: Order) {
    return this.all((rows) => sorted(rows, order));
  }
  top(count: number, order: Order) {
    return this.all((rows) => sorted(rows, order).slice(0, count));
  }
  groupBy(...names: string[]) {
    const each = (change: (group: Row[], key: Row) => Row[] | Promise<Row[]>) =>
      this.all(async (rows) => {
        const groups = [...groupsOf(rows, names).values()];
        return (await Promise.all(groups.map((group) => change(group, only(group[0], names))))).flat();
      });
    return {
      aggregate: (of) => each((group, key) => [{ ...key, ...aggregated(group, of) }]),
      top: (count: number, order: Order) => each((group) => sorted(group, order).slice(0, count)),
      reduce: (schema: Schema, reduce, { order = {} } = {}) =>
        each(async (group, key) => {
          const emitted: Row[] = [];
          await reduce(key, sorted(group, order), {
            params: this.params,
            emit: (row) => emitted.push(made(schema, row)),
          });
          return emitted;
        }),
    };
  }
  write() {
    return this.rows;
  }
}
