import { defineJob, from, to } from "millrace";
import * as z from "zod";
import { Order } from "../order.js";

/** Picks the largest orders from those that each reducer kept. */
export default defineJob({
  name: "largest",
  input: from.jsonl({ value: Order }),
  shuffle: { key: z.null(), value: Order, reducers: 1 },
  output: to.csv({ value: Order }),
});
