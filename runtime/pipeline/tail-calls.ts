/**
 * Finds a step that a pipeline's function returns without awaiting it, as in `return p.step(…)`. Nothing can read such
 * a step's output, so it may write the run's output directly.
 *
 * V8's promise hooks report each wait for a promise. When an async function returns a promise, the wait begins in a job
 * of the function's own promise, and no other job is ever reported for that promise.
 */
import { promiseHooks } from "node:v8";

type Any = Promise<unknown>;

export class TailCalls {
  /** For each promise that has been waited for: the promise that it was returned to, unless it has any other waiter. */
  private readonly returnedTo = new WeakMap<Any, Any | undefined>();
  /** The promises that `then` and `await` made. Their jobs run the user's code. */
  private readonly derived = new WeakSet<Any>();
  private current?: Any;

  readonly stop = promiseHooks.createHook({
    init: (promise, parent) => {
      if (!parent) return;
      this.derived.add(promise);
      const isReturn = this.current && !this.derived.has(this.current) && !this.returnedTo.has(parent);
      this.returnedTo.set(parent, isReturn ? this.current : undefined);
    },
    before: (promise) => (this.current = promise),
    after: () => (this.current = undefined),
  }) as () => void;

  /** Whether `inner` has been returned, through any number of async functions, as `outer`, and to nothing else. */
  leadsOnlyTo(inner: Any | undefined, outer: Any | undefined): boolean {
    return inner !== undefined && (inner === outer || this.leadsOnlyTo(this.returnedTo.get(inner), outer));
  }
}
