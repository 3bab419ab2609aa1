import { defineFlow, from, to } from "millrace";
import * as z from "zod";

/** Counts each user's events and visits. A pause of more than `gap` seconds starts a new visit. */
export default defineFlow({
  name: "visits-flow",
  input: from.jsonl({ value: z.object({ user: z.string(), ts: z.int() }) }),
  params: z.object({ gap: z.int().default(1800) }),
  build: (events) =>
    events
      .groupBy("user")
      .reduce(
        z.object({ user: z.string(), events: z.int(), visits: z.int() }),
        ({ user }, rows, ctx) => {
          let events = 0;
          let visits = 0;
          let previous = -Infinity;
          for (const { ts } of rows) {
            events++;
            if (ts - previous > ctx.params.gap) visits++;
            previous = ts;
          }
          ctx.emit({ user, events, visits });
        },
        { order: { ts: "asc" } },
      )
      .write(to.text()),
});
