/** What Java's `toString` gives for the standard Writables. */
import { BadRecordError } from "../../base/index.js";
import { type Layout, standardLayout } from "./layout.js";
import { finished, type WritableReader } from "./writable-reader.js";

export function readAsText(reader: WritableReader, layout: Layout, lenient = false): string {
  if (layout.kind === "text") return reader.text(lenient);
  if (layout.kind === "map") {
    const entries = reader.entries(layout, (side) => readAsText(reader, side, lenient));
    return `{${entries.map((entry) => entry.join("=")).join(", ")}}`;
  }
  const value = reader.read(layout);
  if (layout.kind === "double") return javaDouble(value as number);
  if (layout.kind === "float") return javaFloat(value as number);
  if (layout.kind === "bytes") return spacedHex(value as Buffer);
  return layout.kind === "null" ? "(null)" : String(value);
}

/** For people: whatever cannot be given as text is given as its bytes. */
export function describe(reader: WritableReader, className: string): string {
  const { at, end, bytes } = reader;
  const layout = standardLayout(className);
  try {
    const text = layout && readAsText(reader, layout, true);
    if (text !== undefined) return finished(reader, text);
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
  }
  return spacedHex(bytes.subarray(at, end));
}

/** Such as `61 62 63`. */
export function spacedHex(bytes: Buffer): string {
  return bytes.toString("hex").replace(/..(?=.)/g, "$& ");
}

/** `Double.toString`, as it is from Java 19 on: the fewest digits that read back, but at least two. */
export function javaDouble(value: number): string {
  const shortest = value.toExponential();
  return javaNotation(value, shortest.includes(".") ? shortest : value.toExponential(1));
}

export function javaFloat(value: number): string {
  let decimals = 1;
  while (decimals < 8 && Math.fround(Number(value.toExponential(decimals))) !== value) decimals++;
  return javaNotation(value, value.toExponential(decimals));
}

function javaNotation(value: number, exponential: string): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7) return exponential.replace(/e\+?/, "E");
  const decimal = String(Number(exponential));
  return decimal.includes(".") ? decimal : `${decimal}.0`;
}
