import { defineJob, from, to } from "millrace";
import * as z from "zod";

export default defineJob({
  name: "word-count",
  input: from.text({ key: z.int(), value: z.string() }),
  shuffle: { key: z.string(), value: z.int(), combine: true },
  output: to.text({ key: z.string(), value: z.int() }),
});
