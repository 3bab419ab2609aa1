/** A schema with every kind of cell, and random records of it. */
import fc from "fast-check";
import * as z from "zod";

const tree = z.object({
  label: z.string(),
  get children() {
    return z.array(tree);
  },
});

export const everything = z.object({
  text: z.string(),
  int: z.int(),
  small: z.int32(),
  unsigned: z.uint32(),
  float: z.number(),
  long: z.int64(),
  huge: z.uint64(),
  flag: z.boolean(),
  date: z.date(),
  bytes: z.instanceof(Uint8Array),
  colour: z.enum(["red", "green"]),
  nullable: z.string().nullable(),
  optional: z.int().optional(),
  lists: z.array(z.array(z.int64().nullable()).nullable()),
  inner: z.object({ at: z.date(), tags: z.array(z.string()), weight: z.number().nullable() }).nullable(),
  scores: z.record(z.string(), z.number()),
  byId: z.map(z.int(), z.object({ name: z.string() })),
  set: z.set(z.string()),
  pair: z.tuple([z.string(), z.boolean()]),
  either: z.union([z.string(), z.int(), z.object({ code: z.int() })]),
  tree,
});

export function everythingOf(text = fc.string({ unit: "binary", maxLength: 120 })) {
  const float = fc.double({ noNaN: true, noDefaultInfinity: true });
  const long = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
  const date = fc.date({ noInvalidDate: true });
  const list = (item) => fc.array(item, { maxLength: 3 });
  const record = (fields) => fc.record(fields, { noNullPrototype: true });
  const required = record({
    text,
    int: fc.maxSafeInteger(),
    small: fc.integer(),
    unsigned: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
    float: fc.oneof(float, fc.constantFrom(-0, 0.1, 1e18)),
    long,
    huge: fc.bigInt(0n, 2n ** 64n - 1n),
    flag: fc.boolean(),
    date,
    bytes: fc.uint8Array(),
    colour: fc.constantFrom("red", "green"),
    nullable: fc.option(text),
    lists: list(fc.option(list(fc.option(long)))),
    inner: fc.option(record({ at: date, tags: list(text), weight: fc.option(float) })),
    scores: list(fc.tuple(fc.oneof(text, fc.constant("__proto__")), float)).map(Object.fromEntries),
    byId: list(fc.tuple(fc.integer(), record({ name: text }))).map((pairs) => new Map(pairs)),
    set: list(text).map((items) => new Set(items)),
    pair: fc.tuple(text, fc.boolean()),
    either: fc.oneof(text, fc.integer(), record({ code: fc.integer() })),
    tree: list(text).map((labels) =>
      labels.reduce((child, label) => ({ label, children: [child] }), { label: "", children: [] }),
    ),
  });
  return fc
    .tuple(required, fc.option(fc.integer()))
    .map(([rest, optional]) => (optional === null ? rest : { ...rest, optional }));
}

export const anyCodeUnits = fc
  .array(fc.oneof(fc.nat(0x7f), fc.nat(0xffff), fc.integer({ min: 0xd800, max: 0xdfff })))
  .map((codes) => String.fromCharCode(...codes));

export function sample(arbitrary, count) {
  return fc.sample(arbitrary, { seed: 4, numRuns: count });
}
