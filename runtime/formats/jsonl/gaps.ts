/**
 * Caches the text between the values of a file's objects. Most lines have the same names in the same order, so
 * comparing the bytes with the predicted text both checks the syntax and identifies the next field.
 */

import { simplifyName } from "../../codec/index.js";
import { MAX_UNDECLARED_NAMES } from "../shared/fields/index.js";
import { BROKEN, CLOSE_BRACE, COMMA, OPEN_BRACE, skipName, skipSpace } from "./skip.js";

/** The slot of the gap that ends an object. */
export const OBJECT_END = -1;

/** Turns a field's slot into that of the names that are only like its own, and back. */
export function alikeSlot(slot: number): number {
  return OBJECT_END - 1 - slot;
}

/** Objects that are used as maps have unboundedly many gaps. Those past these limits are parsed each time. */
const MAX_GAPS = 1024;
const MAX_GAP_BYTES = 256;
const HEAD_BYTES = 12;

/** The bytes before a value, such as `{"id":` or `, "name": `, or those after the last one. */
export class Gap {
  readonly length: number;
  /** The gap that followed this one last time, and the one before that. */
  next: Gap;
  other: Gap;
  private readonly word0: number;
  private readonly word1: number;
  private readonly word2: number;
  private readonly mask0: number;
  private readonly mask1: number;
  private readonly mask2: number;
  private readonly bytes: DataView;

  constructor(
    text: string,
    /** Where the value that follows is kept. */
    readonly slot: number,
    guess?: Gap,
  ) {
    const bytes = new DataView(new ArrayBuffer(Math.max(text.length, HEAD_BYTES)));
    for (let index = 0; index < text.length; index++) bytes.setUint8(index, text.charCodeAt(index));
    this.length = text.length;
    this.next = guess ?? this;
    this.other = guess ?? this;
    // Without a text, the first word matches nothing.
    this.word0 = text === "" ? 1 : bytes.getInt32(0, true);
    this.word1 = bytes.getInt32(4, true);
    this.word2 = bytes.getInt32(8, true);
    this.mask0 = maskOf(text.length);
    this.mask1 = maskOf(text.length - 4);
    this.mask2 = maskOf(text.length - 8);
    this.bytes = bytes;
  }

  isAt(view: DataView, at: number): boolean {
    const difference =
      ((view.getInt32(at, true) & this.mask0) ^ this.word0) |
      ((view.getInt32(at + 4, true) & this.mask1) ^ this.word1) |
      ((view.getInt32(at + 8, true) & this.mask2) ^ this.word2);
    return difference === 0 && (this.length <= HEAD_BYTES || this.tailIsAt(view, at));
  }

  private tailIsAt(view: DataView, at: number): boolean {
    const last = this.length - 4;
    for (let index = HEAD_BYTES; index < last; index += 4) {
      if (view.getInt32(at + index, true) !== this.bytes.getInt32(index, true)) return false;
    }
    return view.getInt32(at + last, true) === this.bytes.getInt32(last, true);
  }
}

function maskOf(bytes: number): number {
  return bytes >= 4 ? -1 : (1 << (8 * Math.max(bytes, 0))) - 1;
}

const NOWHERE = new Gap("", OBJECT_END);

export interface NamedField {
  readonly name: string;
  /** zod would refuse an object without it, so a name that is only alike may stand for it. */
  readonly needed: boolean;
}

export class Gaps {
  /** Stands before each object's first gap. */
  readonly first = new Gap("", OBJECT_END, NOWHERE);
  private readonly known = new Map<string, Gap>();
  private readonly slots: ReadonlyMap<string, number>;
  private readonly alikeSlots: ReadonlyMap<string, number>;
  /** The slots of the declared fields that have been met, and the other names. */
  readonly met = new Set<number>();
  readonly undeclared = new Set<string>();
  /** False until an object has been met. */
  used = false;

  /** Each field's slot is its index. Other names share the slot after the last. */
  constructor(fields: readonly NamedField[]) {
    this.slots = new Map(fields.map(({ name }, slot) => [name, slot]));
    this.alikeSlots = new Map(fields.flatMap(({ name, needed }, slot) => (needed ? [[simplifyName(name), slot]] : [])));
  }

  /** The gap at `at`, when it is not `previous.next`. Undefined if the JSON is broken there. */
  find(previous: Gap, view: DataView, latin1: string, at: number): Gap | undefined {
    const gap = previous.other.isAt(view, at) ? previous.other : this.parse(previous, view, latin1, at);
    if (gap === undefined) return undefined;
    previous.other = previous.next;
    previous.next = gap;
    return gap;
  }

  private parse(previous: Gap, view: DataView, latin1: string, start: number): Gap | undefined {
    const end = skipGap(view, start, previous === this.first);
    if (end === BROKEN) return undefined;
    const text = latin1.slice(start, end);
    return this.known.get(text) ?? this.learn(text);
  }

  private learn(text: string): Gap {
    const bytes = Buffer.from(text, "latin1");
    const gap = new Gap(text, this.slotAfter(bytes.toString()), NOWHERE);
    if (this.known.size === MAX_GAPS) this.forget();
    // A fresh string, because a slice would keep its whole block alive.
    if (text.length <= MAX_GAP_BYTES) this.known.set(bytes.toString("latin1"), gap);
    return gap;
  }

  private forget(): void {
    for (const gap of [this.first, ...this.known.values()]) {
      gap.next = NOWHERE;
      gap.other = NOWHERE;
    }
    this.known.clear();
  }

  private slotAfter(gap: string): number {
    this.used = true;
    if (!gap.includes('"')) return OBJECT_END;
    const name = JSON.parse(gap.slice(gap.indexOf('"'), gap.lastIndexOf('"') + 1));
    const exact = this.slots.get(name);
    const slot = exact ?? this.alikeSlots.get(simplifyName(name));
    if (slot === undefined) {
      if (this.undeclared.size < MAX_UNDECLARED_NAMES) this.undeclared.add(name);
      return this.slots.size;
    }
    this.met.add(slot);
    return exact ?? alikeSlot(slot);
  }
}

function skipGap(view: DataView, start: number, isFirst: boolean): number {
  let at = skipSpace(view, start);
  if (isFirst) {
    if (view.getUint8(at) !== OPEN_BRACE) return BROKEN;
    at = skipSpace(view, at + 1);
  }
  if (view.getUint8(at) === CLOSE_BRACE) return at + 1;
  if (!isFirst && view.getUint8(at++) !== COMMA) return BROKEN;
  at = skipName(view, at);
  return at === BROKEN ? BROKEN : skipSpace(view, at);
}
