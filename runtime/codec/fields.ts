/** Objects and tuples whose shape a plain property access would get wrong. */
import type { Fields } from "./is.js";

/** Reads a field whose name every object inherits, such as `constructor`. */
export function ownField(object: object, name: string): unknown {
  return Object.hasOwn(object, name) ? (object as Fields)[name] : undefined;
}

/** Sets a field whose name may be `__proto__`. */
export function setField<Value>(object: Record<string, Value>, name: string, value: Value): void {
  if (name !== "__proto__") object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}

/** Drops a tuple's absent optional items. */
export function trimTuple<Tuple extends unknown[]>(items: Tuple, least: number): Tuple {
  while (items.length > least && items[items.length - 1] === undefined) items.pop();
  return items;
}
