import { defineFlow, from, to } from "millrace";
import * as z from "zod";
import { bandsOf, signatureOf, similarity } from "../min-hash.js";

/** Links similar documents, both ways. Each meets only the first of its band, so n copies cost n tests and not n². */
export default defineFlow({
  name: "pairs",
  input: from.jsonl({ value: z.object({ id: z.string(), text: z.string() }) }),
  params: z.object({ threshold: z.number() }),
  build(documents) {
    const signed = documents.extend("own", z.array(z.int()), ({ text }) => signatureOf(text)).omit("text");
    // A signature is large, so only ids are grouped by band, and only the pairs that meet get their signatures back.
    const pairs = signed
      .explode("band", z.string(), ({ own }) => bandsOf(own))
      .omit("own")
      .groupBy("band")
      .reduce(
        z.object({ id: z.string(), other: z.string() }),
        (_band, members, ctx) => {
          let first: string | undefined;
          for (const { id } of members) {
            first ??= id;
            if (id !== first) ctx.emit({ id, other: first });
          }
        },
        { order: { id: "asc" } },
      )
      .distinct()
      .join(signed, { on: { id: "id" } })
      .join(signed.rename({ own: "theirs" }), { on: { other: "id" } })
      .filter(({ own, theirs }, ctx) => similarity(own, theirs) >= ctx.params.threshold)
      .pick("id", "other");
    const links = pairs.union(pairs.rename({ id: "other", other: "id" }));
    const groups = links.groupBy("id").aggregate((a) => ({ group: a.min("id") }));
    return { output: groups.write(to.csv()), links: links.write(to.csv()) };
  },
});
