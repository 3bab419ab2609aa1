import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = ({ rank, page }, _values, ctx) => {
  ctx.emit(page, rank / ctx.params.pages);
};
