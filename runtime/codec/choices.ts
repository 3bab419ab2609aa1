import type { Literal } from "../../dsl/schema-node.js";
import { mismatch } from "./failures.js";

/** Up to this many values, comparing beats hashing a string that was just read. */
const SHORT_LIST = 8;
const VALUES_SHOWN = 12;

/** The values of an enum or a literal. */
export class Choices<const Value extends Literal> {
  private readonly indexes?: ReadonlyMap<unknown, number>;

  constructor(
    readonly values: readonly Value[],
    private readonly path: string,
  ) {
    if (values.length > SHORT_LIST) this.indexes = new Map(values.map((value, index) => [value, index]));
  }

  has(value: unknown): boolean {
    return this.find(value) >= 0;
  }

  /** The value's place in the list. Throws if it has none. */
  indexOf(value: unknown): number {
    const index = this.find(value);
    return index >= 0 ? index : mismatch(value, this.path, this.describe());
  }

  at(index: number): Value {
    return this.values[index];
  }

  /** The list's own copy of the value, which pins no block of input. */
  check(value: unknown): Value {
    return this.values[this.indexOf(value)];
  }

  /** JSON writes `1n` as it writes `1`. */
  fromPlain(value: unknown): unknown {
    if (this.has(value) || (typeof value !== "number" && typeof value !== "bigint")) return value;
    const text = String(value);
    return this.values.find((choice) => typeof choice !== "string" && String(choice) === text) ?? value;
  }

  private find(value: unknown): number {
    if (this.indexes !== undefined) return this.indexes.get(value) ?? -1;
    const values = this.values;
    for (let index = 0; index < values.length; index++) if (values[index] === value) return index;
    return -1;
  }

  private describe(): string {
    const shown = this.values
      .slice(0, VALUES_SHOWN)
      .map((value) => (typeof value === "string" ? JSON.stringify(value) : value));
    if (shown.length === 1) return String(shown[0]);
    return `one of ${shown.join(", ")}${this.values.length > VALUES_SHOWN ? ", …" : ""}`;
  }
}
