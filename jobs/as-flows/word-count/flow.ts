import { defineFlow, from, to, words } from "millrace";
import * as z from "zod";

/** Counts each word. */
export default defineFlow({
  name: "word-count-flow",
  input: from.text(),
  build: (lines) =>
    lines
      .explode("word", z.string(), ({ value }) => words(value))
      .groupBy("word")
      .aggregate((a) => ({ count: a.count() }))
      .write(to.text()),
});
