import { defineJob, from, to } from "millrace";
import * as z from "zod";
import { Page } from "../page.js";

/** Sorts the pages by rank. */
export default defineJob({
  name: "ranks",
  input: from.keyValue({ key: z.string(), value: Page }),
  shuffle: {
    key: z.object({ rank: z.number(), page: z.string() }),
    value: z.null(),
    order: { rank: "desc" },
    partition: "range",
  },
  output: to.text({ key: z.string(), value: z.number() }),
  params: z.object({ pages: z.int() }),
});
