import { defineJob, from, to } from "millrace";
import * as z from "zod";

const Customer = z.object({ id: z.int(), name: z.string(), country: z.string() });
const Order = z.object({ id: z.int(), customer: z.int(), cents: z.int(), note: z.string() });

/** A reduce-side join. A key's values arrive in input order, so a customer comes before their orders. */
export default defineJob({
  name: "join",
  inputs: {
    customers: from.csv({ header: false, value: Customer }),
    orders: from.csv({ header: false, value: Order }),
  },
  shuffle: {
    key: z.int(),
    value: z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("customer"), name: z.string(), country: z.string() }),
      z.object({ kind: z.literal("order"), id: z.int(), cents: z.int(), note: z.string() }),
    ]),
  },
  output: to.text({
    key: z.int(),
    value: z.object({ cents: z.int(), note: z.string(), name: z.string(), country: z.string() }),
  }),
  counters: ["orphans"],
});
