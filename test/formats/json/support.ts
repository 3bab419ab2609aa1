/** Drives a format as a task does, with generated codecs. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { BadRecordError } from "../../../runtime/base/errors.js";
import { ByteBuffer } from "../../../runtime/codec/byte-buffer.js";
import { rowSchemaOf } from "../../../runtime/formats/shared/row-schema.js";
import { codecsFor, makeFolder } from "../../support/project.js";

const folder = makeFolder();
const contexts = { key: new WeakMap(), value: new WeakMap() };
const INT = z.int();
const NULL = z.null();
let files = 0;

export function scratchPath(extension = "") {
  return join(folder, `file-${files++}${extension}`);
}

export function fileOf(content, extension = "") {
  const path = scratchPath(extension);
  writeFileSync(path, content);
  return path;
}

async function sideOf(schema, side) {
  if (!contexts[side].has(schema))
    contexts[side].set(schema, { ...rowSchemaOf(schema, side), ...(await codecsFor(schema)) });
  return contexts[side].get(schema);
}

/** Every record of a file, in order, and the bad ones apart. `declared` is as for `from.*`, with what a flow adds. */
export async function read(format, path, { key, value, where, whole, ...rest }, splitBytes = 2 ** 30) {
  const options = key ? { ...rest, keyDeclared: true } : rest;
  const signal = new AbortController().signal;
  const used = { ...(await sideOf(value, "value")), whole: whole && rowSchemaOf(whole, "value") };
  const ctx = { key: await sideOf(key ?? INT, "key"), value: used, params: {}, signal, where };
  const sizes = { wantedSplits: 1, minSplitBytes: splitBytes, maxSplitBytes: splitBytes };
  const splits = await format.plan(options, { ...ctx, ...sizes, paths: [path], exclude: [] });
  const result = { pairs: [], values: [], bad: [], splits: splits.length };
  for (const split of JSON.parse(JSON.stringify(splits))) {
    const source = await format.open(split, options, ctx);
    try {
      while (await source.fill()) while (readOne(source, result));
    } finally {
      await source.close();
    }
  }
  return result;
}

function readOne(source, { pairs, values, bad }) {
  try {
    if (!source.next()) return false;
    pairs.push([source.key(), source.value()]);
    values.push(pairs.at(-1)[1]);
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    bad.push({ reason: error.message, raw: source.raw(), ...source.position() });
  }
  return true;
}

/** Writes pairs to a new file. `declared` is as for `to.*`. Flushes after every `flushEvery` records. */
export async function write(format, pairs, { key = NULL, value, ...options }, flushEvery = Number.POSITIVE_INFINITY) {
  const ctx = { key: await sideOf(key, "key"), value: await sideOf(value, "value"), params: {}, count() {} };
  await format.check?.(options, ctx);
  const part = await format.prepare(options, ctx);
  const out = new ByteBuffer();
  const writer = part.open(out);
  const chunks = [];
  const refused = [];
  const drain = () => {
    chunks.push(Buffer.from(part.compress?.(out.contents()) ?? out.contents()));
    out.length = 0;
  };
  for (const [index, pair] of pairs.entries()) {
    try {
      writer.write(...pair);
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      refused.push(error.message);
    }
    if ((index + 1) % flushEvery !== 0) continue;
    writer.flush?.();
    drain();
  }
  writer.close?.();
  drain();
  const bytes = Buffer.concat(chunks);
  return { path: fileOf(bytes, part.extension), bytes, refused };
}

export function keyless(values) {
  return values.map((value) => [null, value]);
}
