import { defineJob, from, to } from "millrace";
import * as z from "zod";
import { Page } from "../page.js";

/** Gathers each page's links. A page that is only linked to is a page too. */
export default defineJob({
  name: "links",
  input: from.keyValue({ key: z.string(), value: z.string().min(1) }),
  shuffle: { key: z.string(), value: z.string().nullable() },
  output: to.text({ key: z.string(), value: Page }),
  counters: ["stranded"],
});
