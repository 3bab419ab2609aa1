import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { BadRecordError } from "../../../runtime/base/errors.js";
import { ByteBuffer } from "../../../runtime/codec/byte-buffer.js";
import * as csv from "../../../runtime/formats/csv/index.js";
import * as jsonl from "../../../runtime/formats/jsonl/index.js";
import * as keyValue from "../../../runtime/formats/key-value/index.js";
import { rowSchemaOf } from "../../../runtime/formats/shared/row-schema.js";
import * as text from "../../../runtime/formats/text/index.js";
import { codecsFor } from "../../support/project.js";

const FORMATS = { csv, jsonl, "key-value": keyValue, text };
const GOLDEN = join(import.meta.dirname, "../../hadoop/golden");
const folder = mkdtempSync(join(tmpdir(), "millrace-text-"));
afterAll(() => rmSync(folder, { recursive: true }));

export const goldenPath = (path) => join(GOLDEN, path);
export const golden = (path) => JSON.parse(readFileSync(goldenPath(path), "utf8"));

export function fileOf(content, name = "data") {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const codecs = new Map();

/** Generating codecs takes a while, so schemas that are alike share them. */
async function rowOf(zod, role) {
  const schema = rowSchemaOf(zod, role);
  const id = schema.tree.needsZod ? zod : JSON.stringify(schema.tree);
  if (!codecs.has(id)) codecs.set(id, await codecsFor(zod));
  return { ...schema, ...codecs.get(id) };
}

export async function rowsOf({ key, value }) {
  return { key: await rowOf(key, "key"), value: await rowOf(value, "value") };
}

/** Each split of a file with its records: `[key, value]`, or `{ bad, offset, line, raw }` for a bad one. */
export async function readSplits(declared, path, { splitSize = 2 ** 40, blockBytes, encoding, slots } = {}) {
  const { input } = FORMATS[declared.format];
  const options = { ...declared.options, blockBytes };
  const ctx = { ...(await rowsOf(declared)), encoding };
  const sizes = { wantedSplits: 1, minSplitBytes: splitSize, maxSplitBytes: splitSize, slots };
  const splits = [];
  for (const planned of await input.plan(options, { ...ctx, ...sizes, paths: [path], exclude: [] })) {
    const split = JSON.parse(JSON.stringify(planned));
    const source = await input.open(split, options, ctx);
    splits.push({
      start: split.start,
      length: split.length,
      records: await drain(source).finally(() => source.close()),
    });
  }
  return splits;
}

async function drain(source) {
  const records = [];
  while (await source.fill()) {
    for (;;) {
      try {
        if (!source.next()) break;
        records.push([source.key(), source.value()]);
      } catch (error) {
        if (!(error instanceof BadRecordError)) throw error;
        records.push({ bad: error.message, ...source.position(), raw: source.raw() });
      }
    }
  }
  return records;
}

export async function readFile(declared, path, settings) {
  return (await readSplits(declared, path, settings)).flatMap((split) => split.records);
}

export function read(declared, content, settings) {
  return readFile(declared, fileOf(content), settings);
}

/** The values, with each bad record's message in its place. */
export async function valuesOf(declared, content, settings) {
  return (await read(declared, content, settings)).map((record) => record.bad ?? record[1]);
}

/** Only a file's first split knows line numbers, and a long record is cut where its block ends. */
export function comparable(records) {
  return records.map((record) => (record.bad ? { badAt: record.offset } : record));
}

export async function write(declared, records) {
  const counters = {};
  const count = (name, by = 1) => Object.assign(counters, { [name]: (counters[name] ?? 0) + by });
  const { output } = FORMATS[declared.format];
  await output.check(declared.options);
  const out = new ByteBuffer(1);
  const writer = (await output.prepare(declared.options, { ...(await rowsOf(declared)), count })).open(out);
  const refusals = [];
  const accepted = [];
  for (const [key, value] of records) {
    try {
      writer.write(key, value);
      accepted.push([key, value]);
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      refusals.push(error.message);
    }
  }
  return { bytes: out.contents(), text: out.contents().toString(), counters, refusals, accepted };
}

/** 1, 2, ... `count`. */
export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
