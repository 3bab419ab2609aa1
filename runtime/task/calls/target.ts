import { type Copier, copierOf } from "../../codec/index.js";
import type { RowSchema } from "../../formats/index.js";

/** Where `emit` sends pairs. */
export interface Target {
  emit(key: unknown, value: unknown): void;
  readonly pairs: PairRules;
}

/** What it takes to hold a pair back, and emit it later. */
export interface PairRules {
  /** Throws if the pair does not fit its schemas, and keeps nothing. */
  check(key: unknown, value: unknown): void;
  readonly copyKey: Copier;
  readonly copyValue: Copier;
}

export function pairRulesOf(
  schemas: Readonly<Record<"key" | "value", Pick<RowSchema, "tree">>>,
  check: PairRules["check"],
): PairRules {
  return { check, copyKey: copierOf(schemas.key.tree), copyValue: copierOf(schemas.value.tree) };
}

/** For pairs of primitives, or pairs that are never held back. */
export const ANY_PAIRS: PairRules = { check() {}, copyKey: (key) => key, copyValue: (value) => value };
