import type { OrdersMapper } from "../generated/types.js";

export const map: OrdersMapper = (_offset, { id, customer, cents, note }, ctx) => {
  ctx.emit(customer, { kind: "order", id, cents, note });
};
