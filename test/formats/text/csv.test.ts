import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { fileOf, read, readFile, upTo, valuesOf, write } from "./support.js";

const value = z.object({ orderId: z.int(), city: z.string(), price: z.number(), note: z.string().nullable() });
const orders = from.csv({ value });
const CLEAN = "orderId,city,price,note\n1,Köln,12.5,\n2,Oslo,1200,late\n";
const ORDERS = [
  { orderId: 1, city: "Köln", price: 12.5, note: null },
  { orderId: 2, city: "Oslo", price: 1200, note: "late" },
];

describe("files as they are saved", () => {
  test.each(
    Object.entries({
      "nothing unusual": CLEAN,
      "semicolons and decimal commas": "orderId;city;price;note\r\n1;Köln;12,5;\r\n2;Oslo;1.200,00;late",
      tabs: CLEAN.replaceAll(",", "\t"),
      bars: CLEAN.replaceAll(",", "|"),
      "a sep= line": `sep=^\r\n${CLEAN.replaceAll(",", "^")}`,
      "titles above the header": `Orders; "March,,,\ncity\n,,,\n\n${CLEAN}`,
      "empty rows": CLEAN.replaceAll("\n", '\n\n,,,\n  \n"","","",""\n'),
      "other spellings of the names": CLEAN.replace(/.*/, " Order ID ,CITY,Price , note"),
      "columns reordered and added": ',note,price,x,city,order_id\n0,,12.5,"a,\nb",Köln,1\n1,late,1200,,Oslo,2\n',
      "every cell quoted": '"orderId","city","price","note"\n"1","Köln","12.5",""\n"2","Oslo","1,200.00","late"\n',
      "a separator after each row": "orderId,city,price,note\n1,Köln,12.5,,\n2,Oslo,1200,late,\n",
      "a separator after the header": CLEAN.replace("\n", ",,\n"),
      "a space after each separator": 'orderId, city, price, note\n1, "Köln", 12.5, \n2, Oslo, "1,200.0","late"\n',
      "spaces around a quoted cell": 'orderId, "city",price,note\n1,  "Köln" ,12.5,\n2,Oslo, "1,200.0", "late"\n',
      "Hive's Ctrl-A and \\N": CLEAN.replace(",\n", ",\\N\n").replaceAll(",", "\x01"),
      "a title that names every required column": `orderId,city,price\n${CLEAN}`,
      "such a title, padded": `price,city,orderId,\n,,,\n${CLEAN}`,
      "such a title, with another separator": `orderId, city, price, note\n${CLEAN.replaceAll(",", ";")}`,
      "CR CR LF": CLEAN.replaceAll("\n", "\r\r\n"),
      "LF CR": CLEAN.replaceAll("\n", "\n\r"),
      "LF after the header and CR after rows": CLEAN.replace(",\n", ",\r"),
      "carriage returns": CLEAN.replaceAll("\n", "\r"),
      "a byte order mark": `\ufeff${CLEAN}`,
      "UTF-16": Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le"),
    }),
  )("a file with %s gives the clean result", async (_, content) => {
    for (const splitSize of [7, 1e9]) expect(await valuesOf(orders, content, { splitSize })).toEqual(ORDERS);
  });

  test("a file with nothing in it, or only a header, has no records", async () => {
    for (const content of ["", "\ufeff", "\n,,\n", "orderId,city,price,note"])
      expect(await read(orders, content)).toEqual([]);
  });

  test("a title with the one required name is told from the header, and a record that spells it is not", async () => {
    const cities = from.csv({ value: z.object({ city: z.string() }) });
    for (const title of ["Sorted by,city\n", "city,report\n\n", "Sorted by,city,\nMarch,,\n", "By,city,id,and,day\n"]) {
      expect(await valuesOf(cities, `${title}id,day,city\n1,2,Oslo\n`)).toEqual([{ city: "Oslo" }]);
    }
    expect(await valuesOf(cities, "id,city\n1,Oslo\n2,city\n")).toEqual([{ city: "Oslo" }, { city: "city" }]);
    expect(await valuesOf(cities, ",city\n1,city\n")).toEqual([{ city: "city" }]);
    const maybe = from.csv({ value: z.object({ city: z.string().nullable() }) });
    expect(await valuesOf(maybe, 'city\n\n"city"\n')).toEqual([{ city: null }, { city: "city" }]);
  });

  test("a header that is one cell short, as from R, gets advice that works", async () => {
    const value = z.object({ a: z.int(), b: z.int().nullable() });
    const content = '"a","b"\n"1",5,6\n"2",7,\n';
    const advice = expect.stringContaining('header: true, columns: ["rowName", "a", "b"]');
    expect(await valuesOf(from.csv({ value }), content)).toEqual([advice, advice]);
    const advised = from.csv({ value, header: true, columns: ["rowName", "a", "b"] });
    for (const title of ["", "Results\n\n"]) {
      expect(await valuesOf(advised, title + content)).toEqual([
        { a: 5, b: 6 },
        { a: 7, b: null },
      ]);
    }
  });

  test("rows that leave out their last cells need shortRows", async () => {
    const content = CLEAN.replace(",\n", "\n");
    expect(await valuesOf(orders, content)).toEqual([expect.stringContaining("shortRows: true"), ORDERS[1]]);
    expect(await valuesOf(from.csv({ value, shortRows: true }), `${content}3,Rome\n`)).toEqual([
      ...ORDERS,
      expect.stringMatching(/"price".*found nothing/),
    ]);
  });

  test("a column that is optional may be absent", async () => {
    const input = from.csv({ value: value.partial({ note: true }) });
    expect(await valuesOf(input, "orderId,city,price\n1,Köln,12.5\n")).toEqual([{ ...ORDERS[0], note: undefined }]);
  });

  test("a header that does not fit is an error at submit that says what was found", async () => {
    await expect(read(orders, "orderId,town,price\n")).rejects.toThrow(/column "city".*"town".*columns: \{/);
    await expect(read(orders, "1,Köln,12.5,\n")).rejects.toThrow(/header: false/);
    await expect(read(orders, "orderId,city,price,city\n")).rejects.toThrow(/more than one column called "city"/);
    await expect(read(orders, Buffer.from(CLEAN, "utf16le"))).rejects.toThrow(/encoding option/);
  });

  test.each([
    [z.record(z.string(), z.string()), "a,b\n1,2\n", /declare a z\.object/],
    [z.object({ a: z.int() }), "PK\x03\x04\x14\0\0\0", /Save the sheet as CSV/],
    [z.object({ a: z.int() }), "PAR1\x15\0", /from\.parquet/],
  ])("a schema or a file that is no table is refused with its own advice %#", (value, content, advice) =>
    expect(read(from.csv({ value }), content)).rejects.toThrow(advice),
  );

  test("an absent column takes its default, even if it may be null", async () => {
    const value = z.object({ a: z.int(), unit: z.string().nullable().default("kg") });
    expect(await valuesOf(from.csv({ value }), "a\n1\n")).toEqual([{ a: 1, unit: "kg" }]);
    expect(await valuesOf(from.csv({ value }), "a,unit\n1,\n")).toEqual([{ a: 1, unit: null }]);
  });

  test("one column of decimal commas names the option that reads it", async () => {
    const value = z.object({ a: z.number() });
    expect(await valuesOf(from.csv({ value }), "a\n1,5\n")).toEqual([expect.stringMatching(/another delimiter/)]);
    expect(await valuesOf(from.csv({ value, delimiter: ";" }), "a\n1,5\n")).toEqual([{ a: 1.5 }]);
  });

  test("columns renames a heading, or names every column", async () => {
    const renamed = from.csv({ value, columns: { price: "Price (€)" } });
    expect(await valuesOf(renamed, CLEAN.replace("price", "price (€)"))).toEqual(ORDERS);
    const columns = ["price", "", "city", "orderId", "note"];
    expect(await valuesOf(from.csv({ value, columns }), "12.5;x;Köln;1;")).toEqual([ORDERS[0]]);
    expect(await valuesOf(from.csv({ value, columns, header: true }), "a;b;c;d;e\n12.5;x;Köln;1;")).toEqual([
      ORDERS[0],
    ]);
  });

  test("with no header, the separator is the one that fits, and two that fit are an error", async () => {
    const readings = from.csv({ header: false, value: z.tuple([z.string(), z.number()]) });
    expect(await valuesOf(readings, "a;1,5\nb;2\n")).toEqual([
      ["a", 1.5],
      ["b", 2],
    ]);
    expect(await valuesOf(readings, "a;1,5\n")).toEqual([["a", 1.5]]);
    await expect(read(readings, "a;b,5\n")).rejects.toThrow(/"," or by ";". Declare its delimiter/);
  });

  test("1.200 is ambiguous in a file that may use points for thousands", async () => {
    const prices = from.csv({ value: z.object({ price: z.number() }) });
    const ambiguous = expect.stringMatching(/"1.200" is ambiguous.*decimal/);
    expect(await valuesOf(prices, "price;x\n1.200;\n3;\n")).toEqual([ambiguous, { price: 3 }]);
    expect(await valuesOf(prices, "price\tx\n1.200\t\n3,5\t\n")).toEqual([{ price: 1200 }, { price: 3.5 }]);
    expect(await valuesOf(prices, "price;x\n1.200;\n3.5;\n")).toEqual([{ price: 1.2 }, { price: 3.5 }]);
  });

  test("a quote inside a cell is text, and with quote: false so is one at its start", async () => {
    const options = { header: false, value: z.tuple([z.string(), z.string()]) };
    expect(await valuesOf(from.csv(options), '5" disk\tx\n')).toEqual([['5" disk', "x"]]);
    const unquoted = from.csv({ ...options, quote: false });
    expect(await valuesOf(unquoted, '"Hi" she said\t"\na\tb', { splitSize: 3 })).toEqual([
      ['"Hi" she said', '"'],
      ["a", "b"],
    ]);
  });

  test("cells that are not ASCII come out whole, in any order of columns", async () => {
    const rows = upTo(4000).map((n) => ({ a: `甲😀${n}`, b: "é词".repeat(n % 5) }));
    const declared = from.csv({ value: z.object({ a: z.string(), b: z.string() }) });
    expect(await valuesOf(declared, `\ufeffa,b\n${rows.map(({ a, b }) => `${a},${b}\n`).join("")}`)).toEqual(rows);
    expect(await valuesOf(declared, `b,x,a\n${rows.map(({ a, b }) => `${b},丙,${a}\n`).join("")}`)).toEqual(rows);
  });

  test("thousands of columns are read", async () => {
    const content = [upTo(20_000).map((n) => `c${n}`), upTo(20_000)].join("\n");
    expect(await valuesOf(from.csv({ value: z.object({ c19999: z.int() }) }), content)).toEqual([{ c19999: 19_999 }]);
  });
});

test("a bad row says where it is and why, and the rows after it are read", async () => {
  const rows = ['1,"a\r\nb",1,', "2,b,,", "3,c,1,5,x", "4,d", '5,"e"f,1,', "6,\xff,1,", "x,g,1,", "8,h,1,", '9,"i,1,'];
  const content = `title\norderId,city,price,note\n${rows.join("\n")}\n`;
  const bad = (index, message, raw = rows[index]) => ({
    bad: expect.stringMatching(message),
    offset: content.indexOf(rows[index]),
    line: index + 4,
    raw,
  });
  expect(await read(orders, Buffer.from(content, "latin1"))).toEqual([
    [30, { orderId: 1, city: "a\r\nb", price: 1, note: null }],
    bad(1, /"price": expected a finite number, found nothing/),
    bad(2, /has 5 cells separated by ",", but the header has 4.*must be quoted/),
    bad(3, /has 2 cells/),
    bad(4, /text after a closing quote.*quote: false/),
    bad(5, /not valid UTF-8/, "6,\ufffd,1,"),
    bad(6, /"orderId": expected an integer, found "x"/),
    [content.indexOf("8,h"), { orderId: 8, city: "h", price: 1, note: null }],
    bad(8, /never closed/, `${rows[8]}\n`),
  ]);
});

test("a row that fails a check is shown whole", async () => {
  const declared = from.csv({ header: false, value: z.tuple([z.enum(["a"]), z.int().min(1)]) });
  const records = await read(declared, "b,1\na,0\na,1\n");
  expect(records).toMatchObject([{ raw: "b,1", line: 1 }, { raw: "a,0", line: 2 }, [8, ["a", 1]]]);
});

test("an empty cell is the empty string, unless the schema refuses that", async () => {
  const declared = from.csv({ header: false, value: z.tuple([z.string(), z.string().min(1), z.int()]) });
  const records = await read(declared, ',a,1\nb,,2\nc,"",3\n');
  expect(records).toMatchObject([[0, ["", "a", 1]], { raw: "b,,2" }, { raw: 'c,"",3' }]);
});

describe("writing", () => {
  const units = ["a", "é", "😀", ",", ";", "\t", "|", '"', "'", "=", "-", "(", "\n", "\r", " ", "\ufeff", "sep=;", "1"];
  units.push("\\N", "\x01");
  const strings = fc.string({ unit: fc.constantFrom(...units), maxLength: 4 });
  const longStrings = fc.tuple(strings, strings).map(([a, b]) => a + "x".repeat(30) + b);
  const texts = fc.oneof(strings, strings, longStrings);
  const everything = z.object({
    "a,b": z.string().nullable(),
    x: z.number().optional(),
    flag: z.boolean(),
    data: z.instanceof(Uint8Array).nullable(),
    tags: z.array(z.string()),
  });
  const anything = fc.record({
    "a,b": fc.option(texts),
    x: fc.option(fc.double({ noNaN: true, noDefaultInfinity: true }), { nil: undefined }),
    flag: fc.boolean(),
    data: fc.option(fc.uint8Array()),
    tags: fc.array(strings, { maxLength: 2 }),
  });

  test.each([
    ["every type", z.string(), texts, everything, anything],
    ["one string", z.null(), fc.constant(null), z.string(), texts],
    ["one string or null", z.null(), fc.constant(null), z.string().nullable(), fc.option(texts)],
    ["two strings or nulls", z.string().nullable(), fc.option(texts), z.string().nullable(), fc.option(texts)],
  ])("rows of %s read back equal", async (_, key, keys, value, values) => {
    const delimiters = fc.constantFrom(undefined, ";", "\t", "::", "，", "-");
    const property = fc.asyncProperty(fc.array(fc.tuple(keys, values)), delimiters, fc.boolean(), async (...given) => {
      const [records, delimiter, header] = given;
      const { bytes } = await write(to.csv({ key, value, delimiter, header }), records);
      expect(await read(from.csv({ key, value, delimiter, header }), bytes, { splitSize: 50 })).toEqual(records);
    });
    await fc.assert(property, { seed: 10, numRuns: 200 });
  });

  test("the key's cells come first, and an integer key is read from its column only if it is declared", async () => {
    const schemas = { key: z.int(), value: z.object({ city: z.string().nullable() }) };
    const records = [
      [7, { city: "" }],
      [8, { city: null }],
    ];
    const { text } = await write(to.csv(schemas), records);
    expect(text).toBe('key,city\n7,""\n8,\n');
    expect(await read(from.csv(schemas), text)).toEqual(records);
    expect((await read(from.csv({ value: schemas.value }), text)).map(([offset]) => offset)).toEqual([9, 14]);
  });

  test.each([
    [z.int().nullable(), null],
    [z.literal([7, 2]), 7],
  ])("a key that could be no offset is read back without a header %#", async (key, first) => {
    const declared = { key, value: z.string(), header: false };
    const { text } = await write(to.csv(declared), [[first, "a"]]);
    expect(await read(from.csv(declared), text)).toEqual([[first, "a"]]);
  });

  test("a formula stays text and is counted, and ordinary values are untouched", async () => {
    const formulas = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "-A1", "+cmd|x!A0", "＝1", "'=1"];
    const ordinary = ["-5", "+44 20 7946", "+1 (555) 123-4567", "@name", "-", "=", "-1e+5", "- item", "a=b", "'tis"];
    const declared = { value: z.string(), header: false };
    const records = [...formulas, ...ordinary, "\t=1"].map((text) => [null, text]);
    const { text, counters } = await write(to.csv(declared), records);
    expect(text.split("\n")).toEqual([...formulas.map((formula) => `'${formula}`), ...ordinary, "'\t=1", ""]);
    expect(counters).toEqual({ CSV_FORMULAS_ESCAPED: formulas.length + 1 });
    const asIs = await write(to.csv({ ...declared, escapeFormulas: false }), [
      [null, "=1+1"],
      [null, "'=1"],
    ]);
    expect([asIs.text, asIs.counters]).toEqual(["=1+1\n'=1\n", {}]);
    expect(await valuesOf(from.csv({ ...declared, escapeFormulas: false }), asIs.text)).toEqual(["=1+1", "'=1"]);
  });

  test("DuckDB reads what is written, and writes what is read", async () => {
    const schema = z.object({ id: z.int64(), at: z.date(), ok: z.boolean(), x: z.number(), s: z.string().nullable() });
    const records = ['a,"b"\nc', "", null, " 统计 "].map((s, index) => [
      null,
      {
        id: 2n ** 62n + BigInt(index),
        at: new Date(1.7e12 + 250 * index),
        ok: index > 1,
        x: 10 ** (9 * index - 8) / 3,
        s,
      },
    ]);
    const ours = fileOf((await write(to.csv({ value: schema }), records)).bytes, "ours.csv");
    const theirs = fileOf("", "theirs.csv");
    const database = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
    const connection = await database.connect();
    await connection.run(`COPY (FROM read_csv('${ours}', allow_quoted_nulls = false)) TO '${theirs}'`);
    connection.closeSync();
    database.closeSync();
    expect(await readFile(from.csv({ key: z.null(), value: schema }), theirs)).toEqual(records);
  });
});

test("integers of every length are read exactly, from the first byte of a file on", async () => {
  const numbers = upTo(15).flatMap((digits) =>
    ["9".repeat(digits), "123456789012345".slice(0, digits), "1".padEnd(digits, "0")].map(Number),
  );
  const rows = numbers.flatMap((left) =>
    numbers.flatMap((right) => [
      [left, right],
      [-right, left],
    ]),
  );
  const declared = from.csv({ header: false, value: z.tuple([z.int(), z.int()]) });
  for (const quote of ["", '"']) {
    const lines = rows.map((row) => `${row.map((cell) => quote + cell + quote).join(",")}\n`);
    expect(await valuesOf(declared, lines.join(""))).toEqual(rows);
  }
});

test("an integer that a spreadsheet has rounded is refused, and one with all its digits is read", async () => {
  const ids = from.csv({ header: false, delimiter: ";", value: z.int64() });
  expect(await valuesOf(ids, "1e+05\n1.5E+10\n1.23456789012E+11\n")).toEqual([
    100_000n,
    15n * 10n ** 9n,
    123456789012n,
  ]);
  for (const cell of ["1.23457E+18", "-1,23457E+11", "1E+12"]) {
    expect(await valuesOf(ids, `${cell}\n`)).toEqual([expect.stringContaining("may have lost digits")]);
  }
});

test.each(["", "\ufeff"])("a header repeated among rows of strings is never a record (mark: %j)", async (mark) => {
  const people = from.csv({ value: z.object({ name: z.string(), city: z.string() }) });
  const rows = 'a,b\nname,city hall\n"name",city\nsurname,city\n';
  for (const blockBytes of [...upTo(40), undefined]) {
    const once = await valuesOf(people, `${mark}name,city\n${rows}`, { blockBytes });
    expect(once.map(({ name }) => name)).toEqual(["a", "name", "name", "surname"]);
    const joined = `${mark}name,city\n${rows}`.repeat(2);
    const twice = [...once, expect.stringContaining("repeats the header"), ...once];
    expect(await valuesOf(people, joined, { blockBytes })).toEqual(twice);
    expect(await valuesOf(people, joined, { splitSize: blockBytes })).toEqual(twice);
  }
});

test("a record that spells the header is written so that it reads back", async () => {
  const value = z.object({ name: z.string(), city: z.string() });
  const { text } = await write(to.csv({ value }), [[null, { name: "name", city: "city" }]]);
  expect(await valuesOf(from.csv({ value }), text)).toEqual([{ name: "name", city: "city" }]);
  const nullable = z.object({ name: z.string().nullable(), city: z.string() });
  const written = await write(to.csv({ value: nullable }), [[null, { name: "", city: "city" }]]);
  expect(await valuesOf(from.csv({ value: nullable }), written.text)).toEqual([{ name: "", city: "city" }]);
});
