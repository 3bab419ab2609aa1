import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { columnsOf } from "../../dsl/columns.js";
import { textOf } from "../../dsl/combine-nodes.js";
import { from, to } from "../../dsl/index.js";
import { modelOf } from "../../dsl/job-model.js";
import { readSchema } from "../../dsl/read-schema.js";
import { codecsFile } from "../../generator/codecs-file.js";
import { NativeRowReader, NativeRowWriter } from "../../runtime/codec/native/native-row.js";
import { parsePlain } from "../../runtime/codec/native/parse.js";
import { stringifyPlain } from "../../runtime/codec/native/stringify.js";
import { readAs } from "../../runtime/codec/plain.js";
import { TaggedReader, TaggedWriter } from "../../runtime/formats/intermediate/cells.js";
import { typeCheck } from "../../runtime/project/type-check.js";
import { codecsFor, makeFolder, outputCodecFor, shuffleCodecsFor } from "../support/project.js";
import { bytesOf, readerOf } from "./bytes.js";
import { compareLists, fieldOf, fieldsOf, type Kind, kinds, objectOf, reordered } from "./random-schemas.js";

const seed = Number(process.env.TEST_SEED ?? 1);
const scale = Number(process.env.TEST_SCALE ?? 1);

async function forEachCase<Case>(cases: fc.Arbitrary<Case>, count: number, check: (item: Case) => Promise<void>) {
  for (const item of fc.sample(cases, { seed, numRuns: count * scale })) await check(item);
}

const valuesOf = (kind: Kind) => fc.sample(kind.values, { seed, numRuns: 16 });

function expectOrder(values: unknown[], encode: (value) => Buffer, compare: (a, b) => number) {
  const encoded = values.map(encode);
  for (const [i, a] of values.entries()) {
    for (const [j, b] of values.entries()) {
      deepStrictEqual([a, b, Buffer.compare(encoded[i], encoded[j])], [a, b, compare(a, b) + 0]);
      if (encoded[i].length < encoded[j].length) expect(encoded[j].indexOf(encoded[i]) === 0).toBe(false);
    }
  }
}

test("for any schema, keys and values come back, byte order is key order, and equal keys give equal bytes", async () => {
  await forEachCase(fc.tuple(kinds(3), fc.constantFrom("asc", "desc")), 80, async ([kind, order]) => {
    const { key, value } = await shuffleCodecsFor({ key: kind.schema, value: kind.schema, order });
    const values = valuesOf(kind);
    for (const codec of [key, value]) {
      const reader = readerOf(Buffer.concat(values.map((item) => bytesOf(codec, item))));
      deepStrictEqual(
        values.map(() => codec.read(reader)),
        values,
      );
      expect(reader.at).toBe(reader.limit);
    }
    for (const item of values) expect(bytesOf(key, reordered(item))).toEqual(bytesOf(key, item));
    expectOrder(
      values,
      (item) => bytesOf(key, item),
      (a, b) => (order === "asc" ? kind.compare(a, b) : kind.compare(b, a)),
    );
  });
});

const groupedKeys = fieldsOf(kinds(1), 2)
  .map(objectOf)
  .chain((kind) => {
    const names = kind.fields.map(([name]) => name);
    const directions = fc
      .shuffledSubarray(names)
      .chain((chosen) =>
        fc.tuple(...chosen.map((name) => fc.tuple(fc.constant(name), fc.constantFrom("asc", "desc")))),
      );
    return fc.record({
      kind: fc.constant(kind),
      groupBy: fc.shuffledSubarray(names, { minLength: 1 }),
      order: directions.map(Object.fromEntries),
    });
  });

test("a key sorts by its grouped fields, then by those that order names, then by the rest", async () => {
  await forEachCase(groupedKeys, 40, async ({ kind, groupBy, order }) => {
    const { key } = await shuffleCodecsFor({ key: kind.schema, value: z.null(), groupBy, order });
    const fields = new Map(kind.fields);
    const sequence = [...new Set([...groupBy, ...Object.keys(order), ...fields.keys()])];
    const compareField = (name: string, a, b) =>
      (fieldOf(order, name) === "desc" ? -1 : 1) * fields.get(name).compare(fieldOf(a, name), fieldOf(b, name));
    const values = valuesOf(kind);
    expectOrder(
      values,
      (item) => bytesOf(key, item),
      (a, b) => compareLists(sequence, sequence, (name) => compareField(name, a, b)),
    );
    for (const item of values) {
      const bytes = bytesOf(key, item);
      deepStrictEqual(key.read(readerOf(bytes)), item);
      const reader = readerOf(bytes);
      deepStrictEqual(
        key.readGroup(reader),
        Object.fromEntries(Object.entries(item).filter(([name]) => groupBy.includes(name))),
      );
      expect(reader.at).toBe(bytes.groupEnd);
    }
  });
});

test("for any schema, a row comes back from its cells, with nested cells passing through JSON", async () => {
  await forEachCase(kinds(3, true), 80, async (kind) => {
    const codec = await codecsFor(kind.schema);
    const columns = columnsOf(readSchema(kind.schema, "V1").root, "value");
    for (const value of valuesOf(kind)) {
      const writer = new NativeRowWriter();
      codec.write(writer.open(), value);
      expect(writer.values).toHaveLength(columns.length);
      const cells = writer.values.map((cell, index) =>
        cell !== undefined && columns[index].type === "plain" ? parsePlain(stringifyPlain(cell)) : cell,
      );
      deepStrictEqual(codec.read(new NativeRowReader(columns).open(cells)), value);
    }
  });
});

test("for any schema, an output's codec reads back what it wrote to the intermediate format", async () => {
  // The format stores a set as an array and a map as pairs or an object, which a union cannot tell apart.
  const isAmbiguous = ({ schema }: Kind) => /"union".*"(set|map)"/.test(textOf(readSchema(schema, "")));
  await forEachCase(
    kinds(3).filter((kind) => !isAmbiguous(kind)),
    80,
    async (kind) => {
      const codec = await outputCodecFor(kind.schema);
      for (const value of valuesOf(kind)) {
        const [writer, reader] = [new TaggedWriter([]), new TaggedReader([])];
        codec.write(writer, value);
        reader.input.open(writer.out);
        deepStrictEqual(readAs("exact", codec, reader), value);
      }
    },
  );
});

test("for any schema, the generated code compiles under the strictest settings, with no any", () => {
  const shuffles = [
    ...fc
      .sample(kinds(3), { seed, numRuns: 30 * scale })
      .map(({ schema }) => ({ key: schema, value: schema, combine: true })),
    ...fc
      .sample(groupedKeys, { seed, numRuns: 10 * scale })
      .map(({ kind, ...options }) => ({ key: kind.schema, value: z.null(), ...options })),
    ...fc.sample(fieldsOf(fc.constant({ schema: z.int() } as Kind), 1), { seed, numRuns: 3 }).map((fields) => {
      const schema = z.object(Object.fromEntries(fields.map(([name, kind]) => [name, kind.schema])));
      return { key: schema, value: schema, combine: true };
    }),
  ];
  const lenient = (schema: z.ZodType) =>
    z.looseObject({
      plain: schema,
      caught: z.array(schema).catch([]),
      pair: z.tuple([z.coerce.date(), schema.optional()]),
    });
  const sources = shuffles.map((shuffle) => {
    const value = shuffle.key;
    // zod cannot rewrite an object that has a field of this name.
    const side = textOf(readSchema(value, "")).includes("__proto__")
      ? {}
      : { loose: from.jsonl({ value: lenient(value) }) };
    return codecsFile(
      modelOf({ name: "test", input: from.jsonl({ value }), side: side, shuffle, output: to.jsonl({ value }) }),
      "",
    );
  });
  const strictest = {
    noUnusedLocals: true,
    noUnusedParameters: true,
    noUncheckedIndexedAccess: true,
    noImplicitReturns: true,
    exactOptionalPropertyTypes: true,
    noFallthroughCasesInSwitch: true,
    allowUnreachableCode: false,
  };
  const folder = makeFolder({
    "tsconfig.json": JSON.stringify({ compilerOptions: strictest }),
    "job.ts":
      'import * as z from "zod"; const pair = { key: z.null(), value: z.null() }; export default { input: pair, side: { loose: pair }, shuffle: pair, output: pair };',
    ...Object.fromEntries(sources.map((source, index) => [`generated/${index}.ts`, source])),
  });
  expect(typeCheck(sources.map((_, index) => `${folder}/generated/${index}.ts`))).toEqual([]);
  expect(sources.join("")).not.toMatch(/\bany\b|(Codec|Decoder)<unknown|as unknown/);
});
