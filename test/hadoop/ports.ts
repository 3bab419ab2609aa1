/** Drives a declared input or output without a run. */
import { ByteBuffer } from "../../runtime/codec/byte-buffer.js";
import * as sequenceFile from "../../runtime/formats/sequence-file/index.js";
import { rowSchemaOf } from "../../runtime/formats/shared/row-schema.js";
import * as wholeFile from "../../runtime/formats/whole-file/index.js";
import { codecsFor } from "../support/project.js";

const FORMATS = { "sequence-file": sequenceFile, "whole-file": wholeFile };

async function contextOf(port) {
  const side = async (name) => ({ ...rowSchemaOf(port[name], name), ...(await codecsFor(port[name])) });
  return { key: await side("key"), value: await side("value"), params: {}, count() {} };
}

export async function readerOf(port) {
  const { input } = FORMATS[port.format];
  const ctx = await contextOf(port);
  const plan = (path, sizes = {}) => {
    const request = { paths: [path], exclude: [], wantedSplits: 1, minSplitBytes: 1, maxSplitBytes: Infinity };
    return input.plan(port.options, { ...ctx, ...request, ...sizes });
  };
  async function readSplit(split) {
    const source = await input.open(split, port.options, ctx);
    const records = [];
    try {
      while (await source.fill()) while (source.next()) records.push([source.key(), source.value()]);
    } finally {
      await source.close();
    }
    return records;
  }
  /** With `splitSize`, through splits of any size, below the format's minimum too. */
  async function read(path, splitSize = Infinity) {
    const records = [];
    for (const file of await plan(path)) {
      for (let start = 0; start === 0 || start < file.size; start += splitSize) {
        records.push(await readSplit({ ...file, start, length: Math.min(splitSize, file.size - start) }));
      }
    }
    return records.flat();
  }
  return { plan, readSplit, read };
}

export async function readWith(port, path) {
  return (await readerOf(port)).read(path);
}

/** The bytes of one file. Held records are flushed after every `flushEvery`. */
export async function writeWith(port, records, flushEvery = Infinity) {
  const { output } = FORMATS[port.format];
  const ctx = await contextOf(port);
  await output.check(port.options, ctx);
  const out = new ByteBuffer();
  const writer = (await output.prepare(port.options, ctx)).open(out);
  for (const [index, [key, value]] of records.entries()) {
    writer.write(key, value);
    if ((index + 1) % flushEvery === 0) writer.flush?.();
  }
  writer.close();
  return out.contents();
}
