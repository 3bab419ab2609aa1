import { defineJob, from, to } from "millrace";
import * as z from "zod";

/** `ts` is in seconds. Other fields of a line are skipped. */
const Event = z.object({ user: z.string(), ts: z.int() });

/** A secondary sort: each user's events reach the reducer in order of time. */
export default defineJob({
  name: "visits",
  input: from.jsonl({ value: Event }),
  shuffle: { key: Event, value: z.int(), groupBy: ["user"] },
  output: to.text({ key: z.string(), value: z.object({ events: z.int(), visits: z.int() }) }),
  params: z.object({ gap: z.int().default(1800) }),
});
