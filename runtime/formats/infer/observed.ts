import { asDate } from "../plain/index.js";
import { objectSchemaOf } from "./source-text.js";

const SCALARS = {
  boolean: "z.boolean()",
  int: "z.int()",
  bigint: "z.bigint()",
  float: "z.number()",
  date: "z.date()",
  string: "z.string()",
};
/** Each type on the left takes in the one on the right. */
const WIDENINGS = [
  ["float", "int"],
  ["float", "bigint"],
  ["bigint", "int"],
  ["string", "date"],
] as const;
/** With more names than this, most of them rare, an object's names are data. */
const MOST_FIELDS = 50;

export type Scalar = keyof typeof SCALARS;

/** What a sample has shown at one place in its records. */
export class Observed {
  private values = 0;
  private hasNull = false;
  private readonly scalars = new Set<Scalar>();
  private items: Observed | undefined;
  private readonly objects: object[] = [];

  add(value: unknown): void {
    this.values++;
    if (value === null) this.hasNull = true;
    else if (Array.isArray(value)) {
      this.items ??= new Observed();
      for (const item of value) this.items.add(item);
    } else if (typeof value === "object") this.objects.push(value as object);
    else this.scalars.add(scalarOf(value));
  }

  addScalar(scalar: Scalar): void {
    this.values++;
    this.scalars.add(scalar);
  }

  /** The types seen, less those that a wider one takes in. */
  widest(): Scalar[] {
    const isTakenIn = (scalar: Scalar) =>
      WIDENINGS.some(([wide, narrow]) => narrow === scalar && this.scalars.has(wide));
    return [...this.scalars].filter((scalar) => !isTakenIn(scalar));
  }

  /** The schema of all that was seen, in `places` that might have had a value. */
  source(places = this.values): string {
    const options = this.widest().map((scalar) => SCALARS[scalar]);
    if (this.items) options.push(`z.array(${this.items.source()})`);
    if (this.objects.length > 0) options.push(this.objectSource());
    const present = options.length > 1 ? `z.union([${options.join(", ")}])` : (options[0] ?? SCALARS.string);
    if (this.values < places) return `${present}.${this.hasNull ? "nullish" : "optional"}()`;
    return this.hasNull ? `${present}.nullable()` : present;
  }

  private objectSource(): string {
    const members = this.objects.flatMap((object) => Object.entries(object));
    const names = new Set(members.map(([name]) => name));
    if (names.size > MOST_FIELDS && members.length < (names.size * this.objects.length) / 10) {
      const any = new Observed();
      for (const [, member] of members) any.add(member);
      return `z.record(z.string(), ${any.source()})`;
    }
    const fields = new Map([...names].map((name) => [name, new Observed()]));
    for (const [name, member] of members) fields.get(name)?.add(member);
    return objectSchemaOf([...fields].map(([name, field]) => [name, field.source(this.objects.length)]));
  }
}

function scalarOf(value: unknown): Scalar {
  if (typeof value === "string") return asDate(value) ? "date" : "string";
  if (typeof value === "number") return Number.isSafeInteger(value) ? "int" : "float";
  return typeof value === "bigint" ? "bigint" : "boolean";
}
