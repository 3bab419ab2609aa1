import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Comparison } from "../../dsl/flow/comparison.js";
import type { SchemaNode } from "../../dsl/schema-node.js";
import { BinaryWriter } from "../../runtime/codec/binary-writer.js";
import { mayPassBetween, testOf } from "../../runtime/codec/comparisons.js";
import { compareNumbers, compareValues, numberKey } from "../../runtime/codec/value-order.js";

const SEEDED = { seed: 14, numRuns: 2000 };

/** Groups of equal values, in ascending order. */
type Ladder = readonly (readonly unknown[])[];

const NUMBERS: Ladder = [
  [Number.NEGATIVE_INFINITY],
  ["-1e400"],
  [-(2n ** 53n) - 1n, "-9007199254740993"],
  [-(2 ** 53), -(2n ** 53n)],
  ["-0.10000000000000000001"],
  [-0.1, "-0.10"],
  [0, -0, 0n, "0.00", "-0"],
  ["1e-400"],
  [1e-7, "0.0000001"],
  ["0.09999999999999999999"],
  [0.1, "0.10", "+.1"],
  ["0.10000000000000000001"],
  [0.10000000000000002],
  [1, 1n, "1.0"],
  [1.5, "1.50"],
  [100, 100n, "1e2"],
  [2n ** 60n - 1n],
  [2 ** 60, 2n ** 60n, "1152921504606846976.0"],
  [2n ** 60n + 1n, "1152921504606846977"],
  [1152921504606847000n],
  [10n ** 400n, "1e400"],
  [Number.POSITIVE_INFINITY],
];
const STRINGS: Ladder = [[""], ["1"], ["1.0"], ["B"], ["a"], ["a "], ["é"], ["\ud83d"], ["\uffff"], ["😀"]];
const DATES: Ladder = [-1, 0, 1, 2].map((time) => [new Date(time), new Date(time)]);
const BYTES: Ladder = [[], [0], [0, 1], [255]].map((bytes) => [Uint8Array.from(bytes), Buffer.from(bytes)]);

function rungs(ladder: Ladder): { rank: number; value: unknown }[] {
  return ladder.flatMap((values, rank) => values.map((value) => ({ rank, value })));
}

describe("the order of values", () => {
  it("compares any two numbers exactly, and gives equal ones one key", () => {
    for (const a of rungs(NUMBERS)) {
      for (const b of rungs(NUMBERS)) {
        expect(Math.sign(compareNumbers(a.value, b.value)), `${a.value} ${b.value}`).toBe(Math.sign(a.rank - b.rank));
        expect(numberKey(a.value) === numberKey(b.value), `${a.value} ${b.value}`).toBe(a.rank === b.rank);
      }
    }
  });

  it("orders strings as the shuffle does", () => {
    const text = fc.string({
      unit: fc.constantFrom(..."a\0é\ue000\uffff", "\ud83d", "\ude00", "\ude01"),
      maxLength: 4,
    });
    const encoded = (value: string): Uint8Array => {
      const writer = new BinaryWriter();
      writer.keyString(value);
      return writer.bytes.subarray(0, writer.length);
    };
    fc.assert(
      fc.property(text, text, text, (start, a, b) => {
        expect(Math.sign(compareValues(start + a, start + b))).toBe(
          Buffer.compare(encoded(start + a), encoded(start + b)),
        );
      }),
      SEEDED,
    );
  });
});

describe.each<[string, SchemaNode, Ladder, string]>([
  ["floats", { kind: "float", format: "float64" }, NUMBERS, "number"],
  ["bigints", { kind: "bigint", format: "bigint" }, NUMBERS, "bigint"],
  ["wide decimals", { kind: "string", places: 20 }, NUMBERS, "string"],
  ["strings", { kind: "string" }, STRINGS, "string"],
  ["dates", { kind: "date" }, DATES, "object"],
  ["bytes", { kind: "bytes" }, BYTES, "object"],
  ["booleans", { kind: "boolean" }, [[false], [true]], "boolean"],
])("where on %s", (_, inner, ladder, type) => {
  const node: SchemaNode = { kind: "maybe", inner, nullable: true, optional: true };
  const nulls = [null, undefined].map((value) => ({ rank: Number.NaN, value }));
  const values = rungs(ladder).filter(({ value }) => typeof value === type);
  const given = fc.constantFrom(...rungs(ladder), ...nulls);
  /** A comparison, and whether a value of some rank passes it. Null's rank is NaN. */
  const conditions = fc.array(
    fc
      .tuple(fc.constantFrom("eq", "not", "gt", "gte", "lt", "lte", "in"), given, fc.array(given, { maxLength: 3 }))
      .map(([operator, bound, list]) => ({
        comparison: { operator, value: operator === "in" ? list.map(({ value }) => value) : bound.value } as Comparison,
        passes: (rank: number): boolean =>
          ({
            eq: Object.is(rank, bound.rank),
            not: !Number.isNaN(rank) && rank !== bound.rank,
            gt: rank > bound.rank,
            gte: rank >= bound.rank,
            lt: rank < bound.rank,
            lte: rank <= bound.rank,
            in: list.some((member) => member.rank === rank),
          })[operator],
      })),
    { maxLength: 3 },
  );

  it("passes the values that it should, and never rules out a range that holds one", () => {
    const value = fc.constantFrom(...values);
    fc.assert(
      fc.property(conditions, value, value, (all, min, max) => {
        const comparisons = all.map(({ comparison }) => comparison);
        const test = testOf(comparisons, node);
        const passing = [...values, ...nulls].filter(({ rank }) => all.every(({ passes }) => passes(rank)));
        expect([...values, ...nulls].filter(({ value }) => test(value))).toEqual(passing);
        if (passing.some(({ rank }) => rank >= min.rank && rank <= max.rank)) {
          expect(mayPassBetween(comparisons, node, min.value, max.value)).toBe(true);
        }
      }),
      SEEDED,
    );
  });
});
