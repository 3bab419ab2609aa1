import { defineJob, from, to } from "millrace";
import * as z from "zod";

/** Reads lines of `station content`, and writes each content to a file named after its station. */
export default defineJob({
  name: "stations",
  input: from.keyValue({ separator: " ", key: z.string(), value: z.string() }),
  map: "identity",
  shuffle: { key: z.string(), value: z.string() },
  output: to.text({ key: z.null(), value: z.string() }),
});
