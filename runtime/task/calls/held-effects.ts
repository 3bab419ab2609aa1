import { deserialize, serialize } from "node:v8";
import type { Tally } from "../../codec/index.js";
import type { TaskScope } from "../task-scope.js";
import type { Target } from "./target.js";

/** Past this, held pairs go to the scratch file. */
const MAX_HELD_BYTES = 4 * 1024 * 1024;

const FEW_TARGETS = 8;
/** Preallocated for a typical call, with generic elements so that V8 never changes the array's elements kind. */
const NO_PAIRS: readonly unknown[] = Array.from({ length: 48 }, () => null);

interface Spill {
  readonly start: number;
  readonly size: number;
}

/** Buffers a call's emits and counts until it has succeeded and all earlier calls have been applied. */
export class HeldEffects {
  private readonly held: Tally = { bytes: 0 };
  /** A target's number, a key and a value for each pair. */
  private pairs: unknown[] = NO_PAIRS.slice();
  private length = 0;
  private readonly targetList: Target[] = [];
  /** Made once a call has used more targets than are quick to search. */
  private numbers?: Map<Target, number>;
  private readonly spills: Spill[] = [];

  constructor(private readonly scope: TaskScope) {}

  /** The number by which `add` knows a target. */
  numberOf(target: Target): number {
    const { targetList } = this;
    if (targetList.length === FEW_TARGETS) this.numbers ??= new Map(targetList.map((known, number) => [known, number]));
    const known = this.numbers ? (this.numbers.get(target) ?? -1) : targetList.indexOf(target);
    if (known >= 0) return known;
    this.numbers?.set(target, targetList.length);
    return targetList.push(target) - 1;
  }

  add(target: number, key: unknown, value: unknown): void {
    const { pairs, held, length } = this;
    const rules = this.targetList[target].pairs;
    rules.check(key, value);
    pairs[length] = target;
    pairs[length + 1] = rules.copyKey(key, held);
    pairs[length + 2] = rules.copyValue(value, held);
    this.length = length + 3;
    if (held.bytes > MAX_HELD_BYTES) this.spill();
  }

  apply(): void {
    for (const { start, size } of this.spills) {
      const bytes = Buffer.allocUnsafeSlow(size);
      this.scope.scratch.read(bytes, start);
      const pairs: unknown[] = deserialize(bytes);
      this.emitAll(pairs, pairs.length);
      this.scope.moved();
    }
    this.emitAll(this.pairs, this.length);
    this.discard();
  }

  discard(): void {
    this.length = 0;
    this.held.bytes = 0;
    if (this.spills.length > 0) this.spills.length = 0;
  }

  private emitAll(pairs: readonly unknown[], length: number): void {
    for (let at = 0; at < length; at += 3) this.targetList[pairs[at] as number].emit(pairs[at + 1], pairs[at + 2]);
  }

  private spill(): void {
    const { fuse, scratch } = this.scope;
    fuse.guard(() => {
      const bytes = serialize(this.pairs.slice(0, this.length));
      this.spills.push({ start: scratch.size, size: bytes.length });
      scratch.append(bytes);
    });
    this.pairs = NO_PAIRS.slice();
    this.length = 0;
    this.held.bytes = 0;
  }
}
