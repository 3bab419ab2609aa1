/** Where `emit` sends pairs. */
export interface Target {
  emit(key: unknown, value: unknown): void;
  /** Throws if the pair does not fit its schemas, and keeps nothing. */
  check(key: unknown, value: unknown): void;
}
