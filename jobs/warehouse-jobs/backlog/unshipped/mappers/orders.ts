import { DAY } from "../../order.js";
import type { OrdersMapper, SetupContext } from "../generated/types.js";

export const setup = (ctx: SetupContext) =>
  ctx.perProcess("buyers", async () => {
    const buyers = new Map<number, string>();
    for await (const [, customer] of ctx.side.customer) {
      if (customer.c_mktsegment === "MACHINERY") buyers.set(customer.c_custkey, customer.c_name);
    }
    return buyers;
  });

export const map: OrdersMapper = (_row, order, ctx) => {
  if (order.o_orderdate >= DAY) return;
  const buyer = ctx.state.get(order.o_custkey);
  if (buyer !== undefined) ctx.emit(order.o_orderkey, buyer);
};
