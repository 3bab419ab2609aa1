import { defineJob, from, to } from "millrace";
import * as z from "zod";

/** Temperatures are whole tenths of a degree, so that sums are exact. */
const Stats = z.object({ count: z.int(), min: z.int(), max: z.int(), sum: z.int() });

export default defineJob({
  name: "station-stats",
  input: from.csv({ header: false, delimiter: ";", value: z.object({ station: z.string(), celsius: z.number() }) }),
  shuffle: { key: z.string(), value: Stats, combine: true },
  output: to.text({ key: z.string(), value: Stats }),
});
