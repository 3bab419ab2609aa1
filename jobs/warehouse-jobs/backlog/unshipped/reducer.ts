import { largest, type Order } from "../order.js";
import type { ReduceCleanup, Reducer } from "./generated/types.js";

const orders: Order[] = [];

export const reduce: Reducer = (id, values) => {
  let order: Order | undefined;
  for (const value of values) {
    if (typeof value === "string") order = { id, buyer: value, unshipped: 0 };
    else if (order) order.unshipped += value;
    else return;
  }
  if (order && order.unshipped > 0) orders.push(order);
};

export const cleanup: ReduceCleanup = (ctx) => {
  for (const order of largest(orders)) ctx.emit(null, order);
};
