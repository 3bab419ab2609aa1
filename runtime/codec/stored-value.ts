/** Keeps a value in JSON without changing it. Anything that JSON would alter is a pair of a tag and its contents. */
import type { Json } from "../base/index.js";
import type { Plain } from "./cells.js";

/** Sets and maps become what `Plain` has for them. */
export function toStored(value: unknown): Json {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : ["number", String(value)];
  if (typeof value === "bigint") return ["bigint", String(value)];
  if (typeof value !== "object") return ["missing"];
  if (value instanceof Date) return ["date", String(value.getTime())];
  if (value instanceof Uint8Array) return ["bytes", Buffer.from(value).toString("base64")];
  if (value instanceof Set || Array.isArray(value)) return ["list", [...value].map(toStored)];
  if (value instanceof Map) {
    const hasNames = [...value.keys()].every((key) => typeof key === "string");
    return toStored(hasNames ? Object.fromEntries(value) : [...value]);
  }
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, toStored(field)]));
}

export function fromStored(stored: Json | undefined): Plain {
  if (typeof stored !== "object" || stored === null) return stored;
  if (!Array.isArray(stored)) {
    return Object.fromEntries(Object.entries(stored).map(([name, field]) => [name, fromStored(field)]));
  }
  const [tag, contents] = stored;
  if (tag === "list") return contents.map(fromStored);
  if (tag === "number") return Number(contents);
  if (tag === "bigint") return BigInt(contents);
  if (tag === "date") return new Date(Number(contents));
  return tag === "bytes" ? new Uint8Array(Buffer.from(contents, "base64")) : undefined;
}
