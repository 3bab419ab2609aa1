/** What `toMap()` gives: a Map in which dates, bytes and objects are keys by their contents. */
import type { SchemaTree } from "../../dsl/schema-node.js";
import { copierOf } from "./copier.js";

type Pair = readonly [key: unknown, value: unknown];

const PRIMITIVE_KINDS = ["string", "int", "float", "bigint", "boolean", "null", "enum"];

/** Whether every value of the schema is a primitive. */
export function isPrimitive({ root, transform }: SchemaTree): boolean {
  return transform === undefined && PRIMITIVE_KINDS.includes((root.kind === "maybe" ? root.inner : root).kind);
}

/** Of equal keys, the last wins. */
export function mapOfPairs(
  keys: SchemaTree,
  pairs: Iterable<Pair>,
  copy = (pair: Pair): Pair => pair,
): Map<unknown, unknown> {
  // A key that is looked up may have more fields than its schema declares.
  const declared = keys.transform === undefined ? copierOf(keys) : (key: unknown) => key;
  const map = isPrimitive(keys) ? new Map<unknown, unknown>() : new ValueMap((key) => canonical(declared(key)));
  for (const pair of pairs) map.set(...copy(pair));
  return map;
}

class ValueMap extends Map<unknown, unknown> {
  /** The key under which the Map holds each spelling. */
  readonly #keys = new Map<string, unknown>();
  readonly #spell: (key: unknown) => string;

  constructor(spell: (key: unknown) => string) {
    super();
    this.#spell = spell;
  }

  override get(key: unknown): unknown {
    return super.get(this.#held(key));
  }

  override has(key: unknown): boolean {
    return super.has(this.#held(key));
  }

  override set(key: unknown, value: unknown): this {
    if (typeof key !== "object") return super.set(key, value);
    const spelling = this.#spell(key);
    if (!this.#keys.has(spelling)) this.#keys.set(spelling, key);
    return super.set(this.#keys.get(spelling), value);
  }

  override delete(key: unknown): boolean {
    return super.delete(this.#held(key));
  }

  #held(key: unknown): unknown {
    return typeof key === "object" ? (this.#keys.get(this.#spell(key)) ?? key) : key;
  }
}

/** Equal values give equal text, whatever the order of their sets, maps and members. */
export function canonical(value: unknown): string {
  // A large float is spelt with an exponent, so that it is not taken for an integer.
  if (typeof value === "number")
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Date) return `date ${value.getTime()}`;
  if (Array.isArray(value) || value instanceof Uint8Array) return `[${Array.from(value, canonical).join(" ")}]`;
  if (value instanceof Set || value instanceof Map) return `{${[...value].map(canonical).sort().join(" ")}}`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  // A class such as URL or RegExp has no fields, and shows its contents as text.
  const text = value.toString instanceof Function && value.toString !== Object.prototype.toString ? `${value}` : "";
  return `${text}{${fields.map(canonical).sort().join(" ")}}`;
}
