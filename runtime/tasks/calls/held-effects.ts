import { deserialize, serialize } from "node:v8";
import type { TaskScope } from "../task-scope.js";
import { Snapshots } from "./snapshot.js";
import type { Target } from "./target.js";

/** Past this, held pairs go to the scratch file. */
const MAX_HELD_BYTES = 4 * 1024 * 1024;

interface Spill {
  readonly start: number;
  readonly size: number;
}

/** What a call emitted and counted, kept until it is known to have succeeded and its turn has come. */
export class HeldEffects {
  private readonly scope: TaskScope;
  private readonly snapshots = new Snapshots();
  /** A target's number, a key and a value for each pair. */
  private pairs: unknown[] = [];
  private length = 0;
  private readonly targets = new Map<Target, number>();
  private readonly targetList: Target[] = [];
  private readonly spills: Spill[] = [];

  constructor(scope: TaskScope) {
    this.scope = scope;
  }

  /** The number by which `add` knows a target. */
  numberOf(target: Target): number {
    if (!this.targets.has(target)) this.targets.set(target, this.targetList.push(target) - 1);
    return this.targets.get(target) as number;
  }

  add(target: number, key: unknown, value: unknown): void {
    const { pairs, snapshots, length } = this;
    this.targetList[target].check(key, value);
    pairs[length] = target;
    pairs[length + 1] = snapshots.of(key);
    pairs[length + 2] = snapshots.of(value);
    this.length = length + 3;
    if (snapshots.bytes > MAX_HELD_BYTES) this.spill();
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
    this.snapshots.bytes = 0;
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
    this.pairs = [];
    this.length = 0;
    this.snapshots.bytes = 0;
  }
}
