/** Tracks which optional fields have been seen, since a misspelt one would silently be empty in every record. */
import { type FieldNode, fieldPath, type SchemaNode, type SchemaTree } from "../../../../dsl/schema-node.js";
import { nearestName, UsageError } from "../../../base/index.js";
import { describeValue, matchNames } from "../../../codec/index.js";

/** Of the undeclared names in one object. Names that are data have no end. */
export const MAX_UNDECLARED_NAMES = 1000;
const MAX_COMPARED_CHARACTERS = 200;

/** The name of a column, or of a field of a record. */
export interface Heading {
  readonly name: string;
  /** The names within it, if it holds objects or lists of them. */
  readonly inner?: readonly Heading[];
  /** True if the format has found that no declared field is read from it. */
  readonly undeclared?: boolean;
}

export interface WatchedField {
  /** Such as `order.discount`. */
  readonly path: string;
  readonly seen: boolean;
  /** For one that was not seen: the undeclared name beside it that is most like its own. */
  readonly nearest?: { readonly name: string; readonly isClose: boolean };
}

/** Which fields to watch. */
type Watches = (node: SchemaNode) => boolean;

/** The fields of one object: a row, or an object that is nested in it. */
export class Sightings {
  private readonly seen = new Set<FieldNode>();
  private readonly undeclared = new Set<string>();
  private readonly inner = new Map<FieldNode, Sightings>();
  /** Until one such object has been met, nothing is known of its fields. */
  private met = false;

  private constructor(
    private readonly fields: readonly FieldNode[],
    private readonly watches: Watches,
    private readonly path?: string,
  ) {
    for (const field of fields) {
      const nested = fieldsWithin(field.node);
      const inner = nested && new Sightings(nested, watches, this.pathOf(field));
      if (inner?.watchesAny()) this.inner.set(field, inner);
    }
  }

  /** Undefined if there is no field to watch. */
  static of(trees: readonly SchemaTree[], watches: Watches): Sightings | undefined {
    const fields = trees.flatMap(({ root }) => (root.kind === "object" ? root.fields : []));
    const sightings = new Sightings(fields, watches);
    return sightings.watchesAny() ? sightings : undefined;
  }

  /** True when every watched field has been seen, at every depth. */
  get complete(): boolean {
    return this.unseen().length === 0 && [...this.inner.values()].every((inner) => inner.complete);
  }

  /** True when every watched field has been seen in the objects that were met so far. */
  get satisfied(): boolean {
    const inner = [...this.inner.values()];
    return this.met && this.unseen().length === 0 && inner.every((object) => !object.met || object.satisfied);
  }

  /** Takes the names of a file's columns, or of a record's fields. */
  see(headings: readonly Heading[]): void {
    this.met = true;
    const candidates = headings.filter(({ undeclared }) => !undeclared);
    const { places } = matchNames(namesOf(this.fields), namesOf(candidates));
    const unmatched = new Set(headings);
    for (const [index, field] of this.fields.entries()) {
      const heading = candidates[places[index]];
      if (heading === undefined) continue;
      unmatched.delete(heading);
      this.seen.add(field);
      if (heading.inner) this.inner.get(field)?.see(heading.inner);
    }
    for (const { name } of unmatched) {
      if (this.undeclared.size < MAX_UNDECLARED_NAMES) this.undeclared.add(name.slice(0, MAX_COMPARED_CHARACTERS));
    }
  }

  /** Takes the names of fields that come from outside the records. */
  supply(names: readonly string[]): void {
    for (const field of this.fields) if (names.includes(field.name)) this.seen.add(field);
  }

  /** The watched fields of the objects that were met. */
  report(): WatchedField[] {
    if (!this.met) return [];
    const own = this.watched().map((field) => {
      const seen = this.seen.has(field);
      return { path: this.pathOf(field), seen, nearest: seen ? undefined : nearestName(field.name, this.undeclared) };
    });
    return [...own, ...[...this.inner.values()].flatMap((inner) => inner.report())];
  }

  private watched(): FieldNode[] {
    return this.fields.filter(({ node }) => this.watches(node));
  }

  private unseen(): FieldNode[] {
    return this.watched().filter((field) => !this.seen.has(field));
  }

  private watchesAny(): boolean {
    return this.inner.size > 0 || this.watched().length > 0;
  }

  private pathOf({ name }: FieldNode): string {
    return this.path === undefined ? name : fieldPath(this.path, name);
  }
}

/** `place` is such as "any file of the input". */
export function missingColumnError({ path, nearest }: Omit<WatchedField, "seen">, place: string): UsageError {
  const hint = nearest === undefined ? "" : ` The nearest name there is ${describeValue(nearest.name)}.`;
  return new UsageError(
    `The field "${path}" is not in ${place}, so it would always be null.${hint} ` +
      "Correct the schema, or declare the field as .nullish() if it may be absent.",
  );
}

function fieldsWithin(node: SchemaNode): readonly FieldNode[] | undefined {
  if (node.kind === "maybe") return fieldsWithin(node.inner);
  if (node.kind === "array" || node.kind === "set") return fieldsWithin(node.item);
  return node.kind === "object" ? node.fields : undefined;
}

export function namesOf(named: readonly { readonly name: string }[]): string[] {
  return named.map(({ name }) => name);
}
