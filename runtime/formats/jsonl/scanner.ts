/** One pass over a line, which checks all of it and notes where the declared values are. */
import type { RowShape } from "../../../dsl/columns.js";
import { type FieldNode, mayBeLeftOut, type SchemaNode } from "../../../dsl/schema-node.js";
import { type Plain, setField } from "../../codec/index.js";
import type { Heading } from "../shared/fields/index.js";
import type { TextBlock } from "../shared/lines/index.js";
import { alikeSlot, type Gap, Gaps, OBJECT_END } from "./gaps.js";
import { BROKEN, CLOSE_BRACKET, COMMA, LINE_FEED, OPEN_BRACE, OPEN_BRACKET, QUOTE, skipSpace, ZERO } from "./skip.js";
import { BUILT, MISSING, OTHER, Slots } from "./slots.js";

/**
 * Scans the fields of a line, or of one declared object or array within it. Those within are built in the same pass,
 * with only their declared fields. Records, unions and recursive types are checked, and parsed when they are asked for.
 * A method that takes a `start` returns the index after what it scanned, or `BROKEN`.
 */
export class Scanner {
  /** One for each field, and a last one for all that are not declared. An array's items take turns in the first. */
  readonly slots: Slots;
  private readonly names: readonly string[];
  private readonly gaps: Gaps;
  private readonly inner: readonly (Scanner | undefined)[];
  private built: Plain = undefined;
  /** True for an object whose undeclared fields zod must see. It is scanned only for its names. */
  keepsOthers = false;

  /** `outerDepth` counts the arrays and objects around this one. */
  constructor(
    private readonly block: TextBlock,
    private readonly shape: RowShape | "array",
    fields: readonly FieldNode[],
    outerDepth = 0,
  ) {
    const depth = shape === "single" || shape === "none" ? outerDepth : outerDepth + 1;
    this.slots = new Slots(block, fields.length + 1, depth);
    this.names = fields.map(({ name }) => name);
    this.gaps = new Gaps(fields.map(({ name, node }) => ({ name, needed: !mayBeLeftOut(node) })));
    this.inner = [...fields.map(({ node }) => scannerOf(block, node, depth)), undefined];
  }

  /** Returns the index of the line's line feed, or `BROKEN` if the line is not JSON of the declared shape. */
  line(start: number): number {
    const view = this.block.view;
    const end = this.shape === "object" ? this.object(view, start) : this.unnamed(view, start);
    if (end === BROKEN || view.getUint8(end) === LINE_FEED) return end;
    const at = skipSpace(view, end);
    return view.getUint8(at) === LINE_FEED ? at : BROKEN;
  }

  /** As `line`, for a value that anything may follow. Returns the index after it. */
  record(start: number): number {
    return this.shape === "object" ? this.object(this.block.view, start) : this.unnamed(this.block.view, start);
  }

  /** The names met so far. Undefined if no object has been. */
  headings(): Heading[] | undefined {
    const { gaps, names, inner } = this;
    if (this.shape === "array") return inner[0]?.headings();
    if (!gaps.used) return undefined;
    return [
      ...[...gaps.met].map((slot) => ({ name: names[slot], inner: inner[slot]?.headings() })),
      ...[...gaps.undeclared].map((name) => ({ name, undeclared: true })),
    ];
  }

  private object(view: DataView, start: number): number {
    this.clear();
    let previous = this.gaps.first;
    for (let at = start; ; ) {
      let gap: Gap | undefined = previous.next;
      if (!gap.isAt(view, at)) {
        gap = this.gaps.find(previous, view, this.block.text, at);
        if (gap === undefined) return BROKEN;
      }
      at = (at + gap.length) | 0;
      let slot = gap.slot;
      if (slot <= OBJECT_END) {
        if (slot === OBJECT_END) return at;
        slot = this.slotUnlessTaken(alikeSlot(slot));
      }
      // `value`, inlined by hand: V8 finds it too large to inline, and a call per field costs a fifth of the scan.
      const first = view.getUint8(at);
      if (first === QUOTE) at = this.slots.string(view, at, slot);
      else at = first <= ZERO + 9 ? this.slots.number(view, at, slot) : this.nested(view, at, slot);
      if (at === BROKEN) return BROKEN;
      previous = gap;
    }
  }

  /** A field's own name wins over one that is only like it. */
  private slotUnlessTaken(slot: number): number {
    return this.slots.kindOf(slot) === MISSING ? slot : this.names.length;
  }

  private value(view: DataView, start: number, slot: number): number {
    const first = view.getUint8(start);
    if (first === QUOTE) return this.slots.string(view, start, slot);
    return first <= ZERO + 9 ? this.slots.number(view, start, slot) : this.nested(view, start, slot);
  }

  private nested(view: DataView, start: number, slot: number): number {
    const inner = this.inner[slot];
    if (inner === undefined || view.getUint8(start) !== (inner.shape === "array" ? OPEN_BRACKET : OPEN_BRACE)) {
      return this.slots.other(view, start, slot);
    }
    if (inner.keepsOthers) return this.slots.note(slot, OTHER, start, inner.object(view, start));
    const end = inner.shape === "array" ? inner.buildArray(view, start) : inner.buildObject(view, start);
    this.slots.built[slot] = inner.built;
    return this.slots.note(slot, BUILT, start, end);
  }

  private buildObject(view: DataView, start: number): number {
    const end = this.object(view, start);
    if (end === BROKEN) return BROKEN;
    const { names, slots } = this;
    const members = {};
    for (let slot = 0; slot < names.length; slot++) {
      if (slots.kindOf(slot) !== MISSING) setField(members, names[slot], slots.plainOf(slot));
    }
    this.built = members;
    return end;
  }

  private buildArray(view: DataView, start: number): number {
    const items: Plain[] = [];
    this.built = items;
    let at = skipSpace(view, start + 1);
    if (view.getUint8(at) === CLOSE_BRACKET) return at + 1;
    for (;;) {
      at = this.value(view, at, 0);
      if (at === BROKEN) return BROKEN;
      items.push(this.slots.plainOf(0) as Plain);
      at = skipSpace(view, at);
      if (view.getUint8(at) !== COMMA) return view.getUint8(at) === CLOSE_BRACKET ? at + 1 : BROKEN;
      at = skipSpace(view, at + 1);
    }
  }

  private unnamed(view: DataView, from: number): number {
    let at = skipSpace(view, from);
    if (this.shape !== "tuple") return this.value(view, at, 0);
    if (view.getUint8(at) !== OPEN_BRACKET) return BROKEN;
    this.clear();
    const first = skipSpace(view, at + 1);
    if (view.getUint8(first) === CLOSE_BRACKET) return first + 1;
    for (let slot = 0; slot < this.names.length; slot++) {
      at = this.value(view, skipSpace(view, at + 1), slot);
      if (at === BROKEN) return BROKEN;
      at = skipSpace(view, at);
      if (view.getUint8(at) !== COMMA) break;
    }
    return view.getUint8(at) === CLOSE_BRACKET ? at + 1 : BROKEN;
  }

  private clear(): void {
    for (let slot = 0; slot < this.names.length; slot++) this.slots.clear(slot);
  }
}

function scannerOf(block: TextBlock, node: SchemaNode, outerDepth: number): Scanner | undefined {
  if (node.kind === "maybe") return scannerOf(block, node.inner, outerDepth);
  if (node.kind === "object") {
    const scanner = new Scanner(block, "object", node.fields, outerDepth);
    scanner.keepsOthers = node.rest !== undefined;
    return scanner;
  }
  if (node.kind !== "array" && node.kind !== "set") return undefined;
  return new Scanner(block, "array", [{ name: "item", node: node.item }], outerDepth);
}
