import type { Values } from "../../../dsl/context.js";

/** The rows of a group, for the function of `reduce`. V8 inlines this into a loop, which it does not do for a generator. */
export class GroupRows<Key, Value> implements IterableIterator<unknown> {
  private entries!: Iterator<[Key, Value]>;

  constructor(
    private readonly values: Values<Key, Value>,
    private readonly make: (key: Key, value: Value) => unknown,
  ) {}

  [Symbol.iterator](): this {
    this.entries = this.values.entries()[Symbol.iterator]();
    return this;
  }

  next(): IteratorResult<unknown> {
    const { done, value } = this.entries.next();
    return { done, value: done ? undefined : this.make(value[0], value[1]) } as IteratorResult<unknown>;
  }
}
