import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { listFiles, openBytes, readAll } from "../../runtime/formats/shared/files/index.js";

export function goldenPath(...names) {
  return join(fileURLToPath(new URL("golden", import.meta.url)), ...names);
}

export function golden(...names) {
  return JSON.parse(readFileSync(goldenPath(...names), "utf8"));
}

export async function decompressed(path, from = 0) {
  const [file] = await listFiles({ paths: [path], exclude: [] });
  const stream = await openBytes(file, from);
  return (await readAll(stream, file.size, 1 << 30).finally(() => stream.close())) as Buffer;
}

/** Lines that compress about as well as text does, the same for the same size. */
export function sampleText(bytes) {
  const lines = [];
  for (let size = 0, state = 1; size < bytes; size += lines[lines.length - 1].length) {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    lines.push(`station-${state % 997}\t${state.toString(36)} reading\n`);
  }
  return Buffer.from(lines.join("")).subarray(0, bytes);
}

export const HADOOP_IO = "org.apache.hadoop.io.";

/** A value as the golden files and the oracle spell it, as the schema `w` has for its class gives it. */
export function fromJson(className, json) {
  if (/LongWritable$/.test(className)) return BigInt(json);
  if (className.endsWith("FloatWritable")) return Math.fround(Number(json));
  if (className.endsWith("DoubleWritable")) return Number(json);
  if (className.endsWith("BytesWritable")) return bytesOf(json);
  if (!className.endsWith("MapWritable")) return json;
  return new Map(json.map((entry) => [fromJson(entry.keyClass, entry.key), fromJson(entry.valueClass, entry.value)]));
}

/** The name in `w` of a standard class. */
export function shortNameOf(className) {
  return className.slice(HADOOP_IO.length).replace("Writable", "").toLowerCase();
}

export function bytesOf(hex) {
  return new Uint8Array(Buffer.from(hex, "hex"));
}
