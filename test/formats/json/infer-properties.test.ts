/** Every draft reads the file that it came from, with no bad record and no value changed. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { drafted } from "./drafted.js";
import { fileOf } from "./support.js";

const RUNS = { seed: 12, numRuns: 60 };

/** A cell's text, and what else it may be read as. */
type Cell = readonly [text: string, ...meanings: unknown[]];

const dates = fc.date({ min: new Date("1900-01-01"), max: new Date("2100-01-01"), noInvalidDate: true });
const integer = (value: bigint): Cell => [
  `${value}`,
  value,
  ...(Number.isSafeInteger(Number(value)) ? [Number(value)] : []),
];
const KINDS: fc.Arbitrary<Cell>[] = [
  fc.bigInt(-999n, 999n).map(integer),
  fc.bigInt(-(10n ** 22n), 10n ** 22n).map(integer),
  fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((value) => [`${value}`, value + 0]),
  fc.boolean().map((value) => [`${value}`, value]),
  dates.map((date) => [date.toISOString(), date]),
  dates.map((date) => [date.toISOString().replace("Z", "789Z")]),
  fc.nat(999).map((code) => [`0${code}`]),
  fc.constantFrom<Cell>(
    ["0.12345678901234567890123"],
    ["+4420794600"],
    ["1e999"],
    ["Infinity", Number.POSITIVE_INFINITY],
  ),
  fc.constantFrom<Cell>(["", null], ["NA", null], ["NaN", null]),
  fc.array(fc.constantFrom(...'ab é,;"\n\\#'), { maxLength: 6 }).map((letters) => [`w${letters.join("")}`]),
];
const columns = fc.subarray(KINDS, { minLength: 1, maxLength: 2 }).map((kinds) => fc.oneof(...kinds));
const tables = fc
  .array(columns, { minLength: 1, maxLength: 4 })
  .chain((each) => fc.array(fc.tuple(...each), { minLength: 1 }));

test("CSV", async () => {
  const layouts = [fc.constantFrom(",", ";", "\t", "|"), fc.constantFrom("\n", "\r\n")] as const;
  const property = fc.asyncProperty(tables, ...layouts, async (table, separator, end) => {
    const rows = table.map((cells, index) => [integer(BigInt(index)), ...cells]);
    const names = ["id", "first", "second", "third", "fourth"].slice(0, rows[0].length);
    const quoted = ([text]: Cell) =>
      /["\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
    const lines = [names, ...rows.map((cells) => cells.map(quoted))].map((texts) => texts.join(separator) + end);
    const { values } = await drafted(fileOf(lines.join(""), ".csv"));
    expect(values).toHaveLength(rows.length);
    for (const [index, cells] of rows.entries()) {
      for (const [place, name] of names.entries()) expect(cells[place]).toContainEqual(values[index][name]);
    }
  });
  await fc.assert(property, RUNS);
});

test("JSON", async () => {
  const { record } = fc.letrec((tie) => ({
    record: fc.dictionary(fc.constantFrom("a", "b", "A", "a b"), tie("value"), { noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        null,
        true,
        0,
        -7,
        0.5,
        1e300,
        "",
        "7",
        "2026-01-02T03:04:05.678Z",
        "2026-01-02T03:04:05.678901Z",
      ),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("record"),
    ),
  }));
  const property = fc.asyncProperty(
    fc.array(record, { minLength: 1, maxLength: 5 }),
    fc.boolean(),
    async (records, isArray) => {
      const text = isArray ? JSON.stringify(records, null, 2) : records.map((each) => JSON.stringify(each)).join("\n");
      expect(JSON.parse(JSON.stringify((await drafted(fileOf(text))).values))).toEqual(records);
    },
  );
  await fc.assert(property, RUNS);
});
