/** Copies the values that schemas describe, and keeps a rough count of the memory that the copies take. */
export class Snapshots {
  bytes = 0;

  of(value: unknown): unknown {
    if (typeof value === "object" && value !== null) return this.ofObject(value);
    this.bytes += typeof value === "string" ? 24 + 2 * value.length : 16;
    return value;
  }

  private ofObject(value: object): unknown {
    this.bytes += 48;
    if (Array.isArray(value)) return value.map((item) => this.of(item));
    if (value instanceof Date) return new Date(value);
    if (value instanceof Set) return new Set(this.of([...value]) as unknown[]);
    if (value instanceof Map) return new Map(this.of([...value]) as [unknown, unknown][]);
    if (value instanceof Uint8Array) {
      this.bytes += value.length;
      return new Uint8Array(value);
    }
    const copy: Record<string, unknown> = { ...value };
    // A class's getters can satisfy a schema too.
    if (value.constructor !== Object) Object.assign(copy, gettersOf(value));
    for (const name in copy) copy[name] = this.of(copy[name]);
    return copy;
  }
}

function gettersOf(instance: object): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (
    let type = Object.getPrototypeOf(instance);
    type && type !== Object.prototype;
    type = Object.getPrototypeOf(type)
  ) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(type))) {
      if (get) values[name] = Reflect.get(instance, name);
    }
  }
  return values;
}
