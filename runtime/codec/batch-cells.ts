/** For generated loops over columns, which hold numbers as doubles. */

/** The same integer, in V8's small form where it fits. That needs no box in an object, and is quick as a Map's key. */
export function unboxed(integer: number): number {
  return (integer | 0) === integer ? integer | 0 : integer;
}

/** The date of some milliseconds. An empty cell stays as it is. */
export function dateUnlessEmpty(time: unknown): unknown {
  return typeof time === "number" ? new Date(time) : time;
}
