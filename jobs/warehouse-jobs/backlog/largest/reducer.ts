import { largest } from "../order.js";
import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (_key, orders, ctx) => {
  for (const order of largest([...orders])) ctx.emit(null, order);
};
