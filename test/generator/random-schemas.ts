/** Random schemas, each with a maker of its values and an independent statement of their order. */
import fc from "fast-check";
import * as z from "zod";
import { decimal } from "../../dsl/index.js";

export interface Kind {
  readonly schema: z.ZodType;
  readonly values: fc.Arbitrary<unknown>;
  readonly compare: (a, b) => number;
  /** Options of one union must be of different families, or a value could belong to two. */
  readonly family: string;
}

export const FIELD_NAMES = [
  "a",
  "b",
  "class",
  "a-b",
  "aB",
  "__proto__",
  "constructor",
  "1",
  "",
  "名",
  '"*/\n',
  "value",
  "result",
];

const natural = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

export function compareLists(a: unknown[], b: unknown[], compare: (a, b, index: number) => number): number {
  for (let index = 0; index < Math.min(a.length, b.length); index++) {
    const order = compare(a[index], b[index], index);
    if (order !== 0) return order;
  }
  return natural(a.length, b.length);
}

const points = (text: string) => [...text].map((character) => character.codePointAt(0));
const compareText = (a: string, b: string) => compareLists(points(a), points(b), natural);
export const fieldOf = (object, name: string) => (Object.hasOwn(object, name) ? object[name] : undefined);

const texts = fc.oneof(
  fc.string({ unit: fc.constantFrom("a", "b", "\0", "\x01", "é", "\uffff", "😀", "\ud800"), maxLength: 4 }),
  fc.string({ maxLength: 60 }),
  fc.constant("__proto__"),
);
const leaf = (family: string, schema: z.ZodType, values: fc.Arbitrary<unknown>, compare = natural): Kind => ({
  family,
  schema,
  values,
  compare,
});
const MANY = Array.from({ length: 300 }, (_, index) => `v${index}`);
const MIXED = ["x", 2, true];

const LEAVES: Kind[] = [
  leaf("string", z.string(), texts, compareText),
  leaf("number", z.int(), fc.oneof(fc.integer({ min: -2, max: 2 }), fc.maxSafeInteger())),
  leaf("number", z.int32(), fc.integer()),
  leaf("number", z.uint32(), fc.integer({ min: 0, max: 2 ** 32 - 1 })),
  leaf(
    "number",
    z.number(),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
  ),
  leaf(
    "number",
    z.float32(),
    fc.float({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
  ),
  leaf(
    "number",
    decimal(2),
    fc.integer().map((cents) => cents / 100),
  ),
  leaf("string", decimal(0, { as: "string" }), fc.bigInt(-(10n ** 30n), 10n ** 30n).map(String), (a, b) =>
    natural(BigInt(a), BigInt(b)),
  ),
  leaf(
    "string",
    z.iso.date(),
    fc.nat(40_000).map((days) => new Date(days * 86_400_000).toISOString().slice(0, 10)),
  ),
  leaf("bigint", z.bigint(), fc.bigInt()),
  leaf("bigint", z.int64(), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
  leaf("bigint", z.uint64(), fc.bigInt(0n, 2n ** 64n - 1n)),
  leaf("boolean", z.boolean(), fc.boolean()),
  leaf("date", z.date(), fc.date({ noInvalidDate: true })),
  leaf("bytes", z.instanceof(Uint8Array), fc.uint8Array({ maxLength: 4 }), (a, b) => Buffer.compare(a, b)),
  leaf("empty", z.null(), fc.constant(null)),
  leaf("string", z.enum(["b", "a", "ab"]), fc.constantFrom("b", "a", "ab"), compareText),
  leaf("string", z.enum(MANY), fc.constantFrom(...MANY), compareText),
  leaf("string", z.literal("only"), fc.constant("only")),
  leaf("number", z.literal([3, -1, 0.5]), fc.constantFrom(3, -1, 0.5)),
  leaf("bigint", z.literal([7n, 2n]), fc.constantFrom(7n, 2n)),
  leaf("mixed", z.literal(MIXED), fc.constantFrom(...MIXED), (a, b) => natural(MIXED.indexOf(a), MIXED.indexOf(b))),
];

function maybe(inner: Kind, empties: unknown[]): Kind {
  const rank = (value) => (value === undefined ? 0 : value === null ? 1 : 2);
  const nullable = empties.includes(null) ? inner.schema.nullable() : inner.schema;
  return {
    family: "empty",
    schema: empties.includes(undefined) ? nullable.optional() : nullable,
    values: fc.oneof(fc.constantFrom(...empties), inner.values),
    compare: (a, b) => (rank(a) === 2 && rank(b) === 2 ? inner.compare(a, b) : natural(rank(a), rank(b))),
  };
}

export function objectOf(given: [string, Kind][]): Kind & { fields: [string, Kind][] } {
  const fields = Object.entries(Object.fromEntries(given));
  return {
    family: "object",
    fields,
    schema: z.object(Object.fromEntries(fields.map(([name, kind]) => [name, kind.schema]))),
    values: fc
      .tuple(...fields.map(([, kind]) => kind.values))
      .map((values) =>
        Object.fromEntries(
          fields.map(([name], index) => [name, values[index]]).filter(([, value]) => value !== undefined),
        ),
      ),
    compare: (a, b) => compareLists(fields, fields, ([name, kind]) => kind.compare(fieldOf(a, name), fieldOf(b, name))),
  };
}

function tupleOf(items: Kind[], rest: Kind | undefined): Kind {
  const all = [...items, LEAVES[1]];
  const schemas = all.map((kind) => kind.schema);
  return {
    family: "array",
    schema: rest ? z.tuple(schemas, rest.schema) : z.tuple(schemas),
    values: fc
      .tuple(
        fc.tuple(...all.map((kind) => kind.values)),
        rest ? fc.array(rest.values, { maxLength: 2 }) : fc.constant([]),
      )
      .map(([fixed, more]) => [...fixed, ...more]),
    compare: (a, b) => compareLists(a, b, (x, y, index) => (all[index] ?? rest).compare(x, y)),
  };
}

function arrayOf(item: Kind): Kind {
  const values = fc.array(item.values, { maxLength: 3 });
  return { family: "array", schema: z.array(item.schema), values, compare: (a, b) => compareLists(a, b, item.compare) };
}

function unordered(
  family: string,
  schema: z.ZodType,
  item: Kind,
  build: (items) => unknown,
  itemsOf: (value) => unknown[],
): Kind {
  const sorted = (value) =>
    itemsOf(value)
      .map((part) => [part])
      .sort(([a], [b]) => item.compare(a, b))
      .map(([part]) => part);
  return {
    family,
    schema,
    values: arrayOf(item).values.map(build),
    compare: (a, b) => compareLists(sorted(a), sorted(b), item.compare),
  };
}

function pairOf(key: Kind, value: Kind): Kind {
  return leaf(
    "array",
    z.null(),
    fc.tuple(key.values, value.values),
    (a, b) => key.compare(a[0], b[0]) || value.compare(a[1], b[1]),
  );
}

function familyOf(value): string {
  if (typeof value !== "object") return typeof value;
  const classes = { date: Date, bytes: Uint8Array, array: Array, set: Set, map: Map, object: Object };
  return Object.keys(classes).find((family) => value instanceof classes[family]);
}

function unionOf(
  options: Kind[],
  indexOf: (value) => number,
  schema = z.union(options.map((kind) => kind.schema)),
): Kind {
  const compare = (a, b) => natural(indexOf(a), indexOf(b)) || options[indexOf(a)].compare(a, b);
  return { family: "mixed", schema, values: fc.oneof(...options.map((kind) => kind.values)), compare };
}

function recursiveOf(item: Kind): Kind {
  const schema = z.object({
    item: item.schema,
    get more() {
      return z.array(schema);
    },
  });
  const level = (depth: number) =>
    objectOf([
      ["item", item],
      ["more", depth === 0 ? leaf("array", z.null(), fc.constant([])) : arrayOf(level(depth - 1))],
    ]);
  const compare = (a, b) => item.compare(a.item, b.item) || compareLists(a.more, b.more, compare);
  return { family: "object", schema, values: level(2).values, compare };
}

export const fieldsOf = (kind: fc.Arbitrary<Kind>, minLength = 0) =>
  fc.array(fc.tuple(fc.constantFrom(...FIELD_NAMES), kind), { minLength, maxLength: 4 });

/** With `json`, only schemas whose values JSON can tell apart. */
export function kinds(depth: number, json = false): fc.Arbitrary<Kind> {
  const leaves = fc.constantFrom(...LEAVES);
  if (depth === 0) return leaves;
  const part = kinds(depth - 1, json);
  const whole = part.filter((kind) => kind.family !== "empty");
  const item = json ? whole : part;
  const spelling = { date: "string", bytes: "string", bigint: "number", set: "array", map: "mixed" };
  const familyIn = (kind: Kind) => (json && spelling[kind.family]) || kind.family;
  const option = part.filter((kind) => !["empty", "mixed"].includes(familyIn(kind)));
  const isEnum = (kind: Kind) => ["enum", "literal"].includes(kind.schema.def.type);
  const tagged = (tag: string, fields) =>
    objectOf([["type", leaf("string", z.literal(tag), fc.constant(tag))], ...fields]);
  return fc.oneof(
    leaves,
    fc
      .tuple(json ? whole : part, fc.subarray([null, undefined], { minLength: 1 }))
      .map(([inner, empties]) => maybe(inner, empties)),
    fieldsOf(part).map(objectOf),
    fc
      .tuple(fc.array(item, { maxLength: 2 }), fc.option(item, { nil: undefined, freq: 2 }))
      .map(([items, rest]) => tupleOf(items, rest)),
    item.map(arrayOf),
    item.map((kind) =>
      unordered(
        "set",
        z.set(kind.schema),
        kind,
        (items) => new Set(items),
        (set) => [...set],
      ),
    ),
    fc.tuple(leaves, item).map(([key, value]) =>
      unordered(
        "map",
        z.map(key.schema, value.schema),
        pairOf(key, value),
        (pairs) => new Map(pairs),
        (map) => [...map],
      ),
    ),
    item.map((value) =>
      unordered(
        "object",
        z.record(z.string(), value.schema),
        pairOf(LEAVES[0], value),
        Object.fromEntries,
        Object.entries,
      ),
    ),
    fc
      .uniqueArray(option, { minLength: 2, maxLength: 3, selector: familyIn })
      .filter((options) => options.filter(isEnum).length < 2)
      .map((options) => unionOf(options, (value) => options.findIndex((kind) => kind.family === familyOf(value)))),
    fc.tuple(fieldsOf(part), fieldsOf(part)).map(([first, second]) => {
      const options = [tagged("z", first), tagged("a", second)];
      return unionOf(
        options,
        (value) => Number(value.type === "a"),
        z.discriminatedUnion(
          "type",
          options.map((kind) => kind.schema),
        ),
      );
    }),
    fc.tuple(whole, whole).map(([first, second]) => {
      const options = [
        objectOf([["a", first]]),
        objectOf([
          ["a", first],
          ["b", second],
        ]),
      ];
      return unionOf(options, (value) => Number("b" in value));
    }),
    part.map(recursiveOf),
  );
}

/** An equal value, built in the opposite order wherever order does not count. */
export function reordered(value: unknown): unknown {
  if (value === 0) return -0;
  if (Array.isArray(value)) return value.map(reordered);
  if (value instanceof Set) return new Set([...value].map(reordered).reverse());
  if (value instanceof Map) return new Map([...value].map(reordered).reverse());
  if (value === null || familyOf(value) !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(reordered).reverse());
}
