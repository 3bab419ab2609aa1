/** Runs one function of a flow within one task: its `setup`, its `ctx`, its concurrency and its failures. */

import type { JobTypes, MapContext } from "../../../dsl/context.js";
import { describeOperator, type FlowCall, type Operator } from "../../../dsl/flow/graph.js";
import { BadRecordError, MillraceError, messageOf, showValue, UnwritableError } from "../../base/index.js";
import { type FunctionRunner, isPromise, type StageContext } from "../../job/index.js";
import { refuseLateUse } from "../calls/call.js";
import type { TaskScope } from "../task-scope.js";

/** So many items of one call are checked before any is passed on. The rest stream, and cannot be set aside. */
const MAX_HELD_ITEMS = 100_000;

type Called = (...values: unknown[]) => unknown;

export class UserFunction implements FunctionRunner {
  /** The errors that already name an operator. */
  private static readonly described = new WeakSet<object>();
  private state: unknown;
  private given?: StageContext & { readonly source?: unknown };
  private own?: { source?: unknown };
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly call: FlowCall,
    private readonly operator: Operator,
    private readonly scope: TaskScope,
  ) {}

  async setUp(): Promise<void> {
    try {
      this.state = await this.call.options.setup?.(this.scope.setupContext);
    } catch (error) {
      throw this.describe(error);
    }
  }

  /** Lets go of the last `ctx`, so that the task can tell whether the user's code still holds one. */
  release(): void {
    this.given = undefined;
    this.own = undefined;
  }

  context(ctx: StageContext): object {
    const given = ctx as StageContext & MapContext<JobTypes, unknown, unknown, unknown>;
    if (given === this.given && given.source === this.own?.source) return this.own as object;
    const { params, env, count, status, signal, source, task, perProcess, reject } = given;
    this.given = given;
    this.own = { source, ...{ params, env, count, status, signal, task, perProcess, reject, state: this.state } };
    return this.own;
  }

  returned(result: unknown): unknown {
    if (typeof result !== "object" || !isPromise(result)) return result;
    result.then(undefined, () => {});
    const message = `${describeOperator(this.operator)}: its function returned a promise. Declare it with async.`;
    return this.scope.fuse.blow(new MillraceError(message));
  }

  inTurn(row: unknown, ctx: StageContext): Promise<unknown> {
    return this.whenFree(() => (this.call.fn as Called)(row, this.context(ctx)));
  }

  items<Item>(result: unknown, check: (item: unknown) => Item): Iterable<Item> {
    if (!Array.isArray(result)) return this.itemsOfIterable(result, check);
    // A copy, since the function may keep its array.
    const items = [...result];
    for (let at = 0; at < items.length; at++) items[at] = check(items[at]);
    return items;
  }

  private itemsOfIterable<Item>(result: unknown, check: (item: unknown) => Item): Iterable<Item> {
    const iterator = (result as Iterable<unknown> | undefined)?.[Symbol.iterator]?.();
    if (!iterator) throw new BadRecordError(`expected an array or another iterable, found ${showValue(result)}`);
    const held: Item[] = [];
    for (let next = iterator.next(); !next.done; next = iterator.next()) {
      if (held.push(check(next.value)) === MAX_HELD_ITEMS) return this.stream(held, iterator, check);
    }
    return held;
  }

  failed(error: unknown, ctx: StageContext): void {
    ctx.setAside(this.describe(error));
  }

  reduce<Row>(
    key: unknown,
    rows: unknown,
    ctx: StageContext,
    check: (row: unknown) => Row,
    take: (row: Row) => void,
  ): Promise<void> | undefined {
    let isOpen = true;
    const emit = (row: unknown): void => {
      if (!isOpen) refuseLateUse(this.scope);
      try {
        take(check(row));
      } catch (error) {
        // A sum that has overflowed must fail the task, even if the function catches this.
        throw error instanceof UnwritableError ? this.scope.fuse.blow(error) : error;
      }
    };
    const run = () => (this.call.fn as Called)(key, rows, this.contextWith(ctx, emit));
    const end = (): void => {
      isOpen = false;
    };
    try {
      const result = this.call.isAsync ? this.whenFree(run) : run();
      if (isPromise(result)) return Promise.resolve(result).then(end, (error) => Promise.reject(this.describe(error)));
      return void end();
    } catch (error) {
      throw this.describe(error);
    }
  }

  async reduceAll<Row>(key: unknown, rows: unknown, ctx: StageContext, check: (row: unknown) => Row): Promise<Row[]> {
    const emitted: Row[] = [];
    await this.reduce(key, rows, ctx, check, (row) => emitted.push(row));
    return emitted;
  }

  /** It is made for each group, and a spread that adds a field is slow. */
  private contextWith(ctx: StageContext, emit: (row: unknown) => void): object {
    const own = this.context(ctx) as Record<string, unknown>;
    const { source, params, env, count, status, signal, task, perProcess, reject, state } = own;
    return { source, params, env, count, status, signal, task, perProcess, reject, state, emit };
  }

  private async whenFree(action: () => unknown): Promise<unknown> {
    if (this.running < (this.call.options.concurrency ?? 1)) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await action();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }

  private *stream<Item>(held: Item[], rest: Iterator<unknown>, check: (item: unknown) => Item): Generator<Item> {
    yield* held.splice(0);
    for (let count = 0; ; count++) {
      if (count % MAX_HELD_ITEMS === 0) this.scope.moved();
      let item: Item;
      try {
        const next = rest.next();
        if (next.done) return;
        item = check(next.value);
      } catch (error) {
        throw this.describe(error);
      }
      yield item;
    }
  }

  /** Keeps the kind of the error, which decides whether its task is tried again. */
  private describe(error: unknown): Error {
    if (error instanceof UnwritableError || UserFunction.described.has(error as object)) return error as Error;
    const Kind = error instanceof BadRecordError ? BadRecordError : Error;
    const described = new Kind(`${describeOperator(this.operator)}: ${messageOf(error)}`, { cause: error });
    UserFunction.described.add(described);
    return described;
  }
}
