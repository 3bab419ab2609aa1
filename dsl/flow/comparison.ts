/** One condition of a `where` on a field. The value of `in` is a list. */
export interface Comparison {
  readonly operator: "eq" | "not" | "gt" | "gte" | "lt" | "lte" | "in";
  readonly value: unknown;
}
