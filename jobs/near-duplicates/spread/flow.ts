import { defineFlow, from, to } from "millrace";
import * as z from "zod";

/** One round of connected components: each document takes the least group among its neighbours' and its own. */
export default defineFlow({
  name: "spread",
  inputs: {
    groups: from.csv({ value: z.object({ id: z.string(), group: z.string() }) }),
    links: from.csv({ value: z.object({ id: z.string(), other: z.string() }) }),
  },
  build({ groups, links }) {
    const offers = links.join(groups, { on: { other: "id" } }).omit("other");
    const next = offers
      .union(groups)
      .groupBy("id")
      .aggregate((a) => ({ group: a.min("group") }));
    const moved = next.join(groups, { on: { id: "id", group: "group" }, kind: "anti" });
    return { output: next.write(to.csv()), moved: moved.write(to.csv()) };
  },
});
