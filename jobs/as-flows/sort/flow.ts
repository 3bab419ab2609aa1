import { defineFlow, from, to } from "millrace";
import * as z from "zod";

/** Orders lines of `key<TAB>value` by key, over all the part files. */
export default defineFlow({
  name: "sort-flow",
  input: from.keyValue({ key: z.string(), value: z.string() }),
  build: (lines) => lines.sortBy({ key: "asc" }).write(to.text()),
});
