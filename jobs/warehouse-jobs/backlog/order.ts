import { decimal } from "millrace";
import * as z from "zod";

export const DAY = "1996-06-01";
const KEPT = 20;

export const Order = z.object({ id: z.int(), buyer: z.string(), unshipped: decimal(4) });
export type Order = z.output<typeof Order>;

export function largest(orders: Order[]): Order[] {
  return orders.sort((a, b) => b.unshipped - a.unshipped || a.id - b.id).slice(0, KEPT);
}
