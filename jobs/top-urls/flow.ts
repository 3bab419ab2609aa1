import { defineFlow, from, to } from "millrace";
import * as z from "zod";

/** Reads a web server's access log, and writes its 100 most requested URLs, without their queries. */
export default defineFlow({
  name: "top-urls",
  input: from.text(),
  build: (lines) =>
    lines
      .extend("url", z.string(), ({ value }, ctx) => /"[A-Z]+ ([^ ?]+)/.exec(value)?.[1] ?? ctx.reject("no request"))
      .groupBy("url")
      .aggregate((a) => ({ hits: a.count() }))
      .top(100, { hits: "desc" })
      .write(to.csv()),
});
