/**
 * Remembers a failure of the engine that surfaced inside user code, as a full disk does in `emit`.
 * User code may catch it, but records were lost, so the task must fail all the same.
 */
export class Fuse {
  private blown?: { readonly error: unknown };

  guard<Result>(action: () => Result): Result {
    this.check();
    try {
      return action();
    } catch (error) {
      this.blow(error);
    }
  }

  blow(error: unknown): never {
    this.blown ??= { error };
    throw error;
  }

  check(): void {
    if (this.blown) throw this.blown.error;
  }
}
