import { anyOf } from "../../../dsl/combine-nodes.js";
import type { SchemaNode } from "../../../dsl/schema-node.js";
import { asDate } from "../../codec/index.js";
import { isFinerThanDate, orEmpty, SCALARS, type Scalar } from "./draft.js";
import { PlacesSeen } from "./places.js";

/** Each type on the left takes in the one on the right. A float does not take a bigint, whose digits it would lose. */
const WIDENINGS = [
  ["infinite", "float"],
  ["infinite", "int"],
  ["float", "int"],
  ["bigint", "int"],
  ["string", "date"],
] as const;
/** With more names than this, most of them rare, an object's names are data. */
const MOST_FIELDS = 50;
/** Past this many, they are data however common they are. */
const MAX_FIELDS = 5000;

/** What a sample of JSON has shown at one place in its records. It keeps no values. */
export class Observed {
  private values = 0;
  private hasNull = false;
  private readonly scalars = new Set<Scalar>();
  private items: Observed | undefined;
  private objects = 0;
  private readonly fields = new Map<string, Observed>();
  /** Stands for all the fields, once their names have proved to be data. */
  private members: Observed | undefined;
  private readonly places = new PlacesSeen();

  constructor(private readonly draftsDecimals: boolean) {}

  add(value: unknown): void {
    this.values++;
    if (this.draftsDecimals && Number.isFinite(value)) this.places.add(String(value));
    if (value === null || Number.isNaN(value)) this.hasNull = true;
    if (Array.isArray(value)) {
      this.items ??= new Observed(this.draftsDecimals);
      for (const item of value) this.items.add(item);
    } else if (typeof value !== "object") this.scalars.add(this.scalarOf(value));
    else if (value !== null) {
      this.objects++;
      for (const [name, member] of Object.entries(value)) this.field(name).add(member);
    }
  }

  /** The schema of all that was seen, in `places` that might have had a value. */
  node(places = this.values): SchemaNode {
    const isTakenIn = (scalar: Scalar): boolean =>
      WIDENINGS.some(([wide, narrow]) => narrow === scalar && this.scalars.has(wide));
    const scalars = (Object.keys(SCALARS) as Scalar[]).filter(
      (scalar) => this.scalars.has(scalar) && !isTakenIn(scalar),
    );
    const options: SchemaNode[] = scalars.map((scalar) => (scalar === "float" ? this.places.node() : SCALARS[scalar]));
    if (this.items) options.push({ kind: "array", item: this.items.node() });
    if (this.objects > 0) options.push(this.objectNode());
    const present = options.length > 0 ? anyOf(options) : SCALARS.string;
    return orEmpty(present, { nullable: this.hasNull, optional: this.values < places });
  }

  private objectNode(): SchemaNode {
    const { fields, objects } = this;
    const count = [...fields.values()].reduce((sum, { values }) => sum + values, 0);
    if (fields.size > MOST_FIELDS && count < (fields.size * objects) / 10) this.forgetNames();
    if (this.members) return { kind: "record", key: SCALARS.string, value: this.members.node() };
    return { kind: "object", fields: [...fields].map(([name, field]) => ({ name, node: field.node(objects) })) };
  }

  private field(name: string): Observed {
    if (this.fields.size > MAX_FIELDS) this.forgetNames();
    const known = this.members ?? this.fields.get(name);
    if (known !== undefined) return known;
    const field = new Observed(this.draftsDecimals);
    this.fields.set(name, field);
    return field;
  }

  private forgetNames(): Observed {
    this.members ??= new Observed(this.draftsDecimals);
    for (const field of this.fields.values()) this.members.merge(field);
    this.fields.clear();
    return this.members;
  }

  private merge(other: Observed): void {
    this.values += other.values;
    this.objects += other.objects;
    this.hasNull ||= other.hasNull;
    this.places.merge(other.places);
    for (const scalar of other.scalars) this.scalars.add(scalar);
    if (other.items) {
      this.items ??= new Observed(this.draftsDecimals);
      this.items.merge(other.items);
    }
    if (other.members) this.forgetNames().merge(other.members);
    for (const [name, field] of other.fields) this.field(name).merge(field);
  }

  private scalarOf(value: unknown): Scalar {
    if (typeof value === "string")
      return !this.scalars.has("string") && asDate(value) && !isFinerThanDate(value) ? "date" : "string";
    if (typeof value !== "number") return typeof value === "bigint" ? "bigint" : "boolean";
    if (Number.isSafeInteger(value)) return "int";
    return Math.abs(value) === Number.POSITIVE_INFINITY ? "infinite" : "float";
  }
}
