import { defineJob, from, to } from "millrace";
import * as z from "zod";

/** The shuffle does all the work: range partitions give one order over all the part files. */
export default defineJob({
  name: "sort",
  input: from.keyValue({ key: z.string(), value: z.string() }),
  map: "identity",
  shuffle: { key: z.string(), value: z.string(), partition: "range" },
  reduce: "identity",
  output: to.text({ key: z.string(), value: z.string() }),
});
