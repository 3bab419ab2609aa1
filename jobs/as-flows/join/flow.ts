import { defineFlow, from, to } from "millrace";
import * as z from "zod";

const Customer = z.object({ id: z.int(), name: z.string(), country: z.string() });
const Order = z.object({ id: z.int(), customer: z.int(), cents: z.int(), note: z.string() });

/** Gives each order its customer's name and country. */
export default defineFlow({
  name: "join-flow",
  inputs: {
    customers: from.csv({ header: false, value: Customer }),
    orders: from.csv({ header: false, value: Order }),
  },
  build: ({ customers, orders }) =>
    orders
      .join(customers, { on: { customer: "id" } })
      .omit("customer")
      .write(to.text()),
});
