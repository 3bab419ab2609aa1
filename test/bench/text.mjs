// Times the text, key-value and CSV formats alone, on one core, and prints a JSON line for each case.
// usage: npm run build && node test/bench/text.mjs [MEGABYTES=200] [CASE...]
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { columnsOf, rowShapeOf } from "../../dist/dsl/columns.js";
import { readSchema } from "../../dist/dsl/read-schema.js";
import { ByteBuffer } from "../../dist/runtime/codec/byte-buffer.js";

const ROUNDS = 5;
const SAMPLE_LINES = 100_000;

let seed = 1;
function below(bound) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * bound);
}
const letters = (length, first = 97, range = 26) =>
  String.fromCharCode(...Array.from({ length }, () => first + below(range)));
const word = (length) => letters(length) + (below(200) ? "" : "é数");
const chinese = (length) => letters(length, 0x4e00, 3000);

/** `read` and `write` are what the generator emits for the schema. */
function row(zod, name, read, write) {
  const tree = readSchema(zod, name);
  return { zod, tree, shape: rowShapeOf(tree.root), columns: columnsOf(tree.root, name), read, write };
}
const none = row(
  z.null(),
  "key",
  () => null,
  () => {},
);
const offset = row(z.int(), "key", (r) => r.int());
const textKey = row(
  z.string(),
  "key",
  (r) => r.string(),
  (w, text) => w.string(text),
);
const text = row(
  z.string(),
  "value",
  (r) => r.string(),
  (w, text) => w.string(text),
);
const reading = row(
  z.object({ station: z.string(), celsius: z.number() }),
  "value",
  (r) => ({ station: r.string(), celsius: r.float() }),
  (w, { station, celsius }) => {
    w.string(station);
    w.float(celsius);
  },
);
const order = row(
  z.object({ id: z.int(), customer: z.int(), cents: z.int(), note: z.string() }),
  "value",
  (r) => ({ id: r.int(), customer: r.int(), cents: r.int(), note: r.string() }),
  (w, { id, customer, cents, note }) => {
    w.int(id);
    w.int(customer);
    w.int(cents);
    w.string(note);
  },
);
const event = row(z.object({ at: z.date(), paid: z.boolean(), x: z.number() }), "value", (r) => ({
  at: r.date(),
  paid: r.boolean(),
  x: r.float(),
}));

const sentence = () => Array.from({ length: 4 + below(16) }, () => word(2 + below(9))).join(" ");
const orderCells = (id) => [5e6 + id, below(2e6), 1 + below(99_999), letters(24)];
const csv = { format: "csv", options: { header: false }, key: offset };
const CASES = {
  lines: { format: "text", key: offset, value: text, line: sentence, to: "text" },
  "chinese-lines": { format: "text", key: offset, value: text, line: () => chinese(10 + below(40)), to: "text" },
  pairs: { format: "key-value", key: textKey, value: text, line: () => `${letters(10)}\t${letters(88)}`, to: "text" },
  readings: {
    ...csv,
    value: reading,
    line: () => `${word(4 + below(10))};${((below(1999) - 999) / 10).toFixed(1)}`,
    to: "csv",
  },
  "chinese-readings": { ...csv, value: reading, line: () => `${chinese(2 + below(3))},${below(999) / 10}`, to: "csv" },
  orders: { ...csv, value: order, line: (id) => orderCells(id).join(","), to: "text" },
  "quoted-orders": { ...csv, value: order, line: (id) => `"${orderCells(id).join('","')}"` },
  events: {
    ...csv,
    value: event,
    line: () => `${new Date(below(2e12)).toISOString()},${!below(2)},${below(1e9) / 7e5}`,
  },
  "gbk-lines": { format: "text", options: { encoding: "gbk" }, key: offset, value: text, line: sentence },
};

async function readAll(path, { format, options = {}, key, value }, kept) {
  const { input } = await import(`../../dist/runtime/formats/${format}/index.js`);
  const sizes = { wantedSplits: 1, minSplitBytes: 1, maxSplitBytes: 2 ** 40 };
  const [split] = await input.plan(options, { paths: [path], exclude: [], key, value, ...sizes });
  const source = await input.open(split, options, { key, value });
  let records = 0;
  while (await source.fill()) records += drain(source, kept);
  await source.close();
  return records;
}

/** Keeps the last records, so that V8 cannot skip making them. */
function drain(source, { keys, values }) {
  let records = 0;
  for (; source.next(); records++) {
    keys[records & 511] = source.key();
    values[records & 511] = source.value();
  }
  return records;
}

async function writeAll(records, { to, key, value }, { keys, values }) {
  const { output } = await import(`../../dist/runtime/formats/${to}/index.js`);
  const out = new ByteBuffer();
  const writer = (await output.prepare({}, { key: key === offset ? none : key, value, count() {} })).open(out);
  for (let index = 0; index < records; index++) {
    writer.write(keys[index & 511], values[index & 511]);
    if (out.length > 1 << 20) out.length = 0;
  }
  return records;
}

async function report(name, bytes, work) {
  let best = Number.POSITIVE_INFINITY;
  let records = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const before = process.cpuUsage();
    records = await work();
    const { user, system } = process.cpuUsage(before);
    best = Math.min(best, user + system);
  }
  console.log(
    JSON.stringify({
      name,
      cpuNsPerRecord: Math.round((1000 * best) / records),
      mbPerCpuSecond: Math.round(bytes / best),
    }),
  );
  return records;
}

async function measure(name, megabytes) {
  const spec = CASES[name];
  const folder = mkdtempSync(join(tmpdir(), "millrace-bench-"));
  try {
    const path = join(folder, "data");
    const sample = `${Array.from({ length: SAMPLE_LINES }, (_, index) => spec.line(index)).join("\n")}\n`;
    const { encoding } = spec.options ?? {};
    const bytes = encoding ? (await import("iconv-lite")).encode(sample, encoding) : Buffer.from(sample);
    for (let size = 0; size < megabytes * 1e6; size += bytes.length) appendFileSync(path, bytes);
    const { size } = statSync(path);
    const kept = { keys: new Array(512).fill(null), values: new Array(512).fill(null) };
    const records = await report(`read ${name}`, size, () => readAll(path, spec, kept));
    if (spec.to) await report(`write ${name}`, size, () => writeAll(records, spec, kept));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// A task's process serves one job, so each case gets a process of its own.
const [megabytes = "200", ...names] = process.argv.slice(2);
if (names.length === 1) await measure(names[0], Number(megabytes));
else {
  for (const name of names.length > 0 ? names : Object.keys(CASES)) {
    execFileSync(process.execPath, [import.meta.filename, megabytes, name], { stdio: "inherit" });
  }
}
