/**
 * Memoizes whether the parts of one value fit a recursive type. Without it, each option of a union would walk them
 * again, in time exponential in the depth.
 */
export class Tried {
  private readonly answers: (Map<unknown, boolean> | undefined)[] = [];

  get(definition: number, value: unknown): boolean | undefined {
    return this.answers[definition]?.get(value);
  }

  /** Returns `fits`. */
  set(definition: number, value: unknown, fits: boolean): boolean {
    this.answers[definition] ??= new Map();
    this.answers[definition].set(value, fits);
    return fits;
  }
}
