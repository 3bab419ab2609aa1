import { defineFlow, from, to } from "millrace";
import * as z from "zod";
import { bandsOf, signatureOf, similarity } from "../min-hash.js";

/** Links similar documents, both ways. Each meets only the first of its band, so n copies cost n tests and not n². */
export default defineFlow({
  name: "pairs",
  input: from.jsonl({ value: z.object({ id: z.string(), text: z.string() }) }),
  params: z.object({ threshold: z.number() }),
  build(documents) {
    const bands = documents
      .extend("own", z.array(z.int()), ({ text }) => signatureOf(text))
      .explode("band", z.string(), ({ own }) => bandsOf(own))
      .omit("text");
    const firsts = bands.groupBy("band").top(1, { id: "asc" }).rename({ id: "other", own: "theirs" });
    const pairs = bands
      .join(firsts, { on: { band: "band" } })
      .filter((row, ctx) => row.id !== row.other && similarity(row.own, row.theirs) >= ctx.params.threshold)
      .pick("id", "other")
      .distinct();
    const links = pairs.union(pairs.rename({ id: "other", other: "id" }));
    const groups = links.groupBy("id").aggregate((a) => ({ group: a.min("id") }));
    return { output: groups.write(to.csv()), links: links.write(to.csv()) };
  },
});
