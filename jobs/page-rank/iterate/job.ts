import { defineJob, from, to } from "millrace";
import * as z from "zod";
import { Page } from "../page.js";

/** One round: each page hands its rank out over its links. A page's values are itself and the shares that it gets. */
export default defineJob({
  name: "iterate",
  input: from.keyValue({ key: z.string(), value: Page }),
  shuffle: { key: z.string(), value: z.union([z.number(), Page]) },
  output: to.text({ key: z.string(), value: Page }),
  /** `shared` is what every page gets from the pages without links. */
  params: z.object({ damping: z.number(), tolerance: z.number(), shared: z.number() }),
  /** `stranded` adds up the rank of those pages. */
  counters: ["moved", "stranded"],
});
