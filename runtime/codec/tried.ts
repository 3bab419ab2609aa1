/**
 * Whether the parts of one value fit the recursive types that they were tried against.
 * Each option of a union would otherwise walk them again, which doubles the time at every level.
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
