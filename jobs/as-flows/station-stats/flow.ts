import { defineFlow, from, to } from "millrace";
import * as z from "zod";

/** Each station's count, extremes and sum, in whole tenths of a degree. */
export default defineFlow({
  name: "station-stats-flow",
  input: from.csv({ header: false, delimiter: ";", value: z.object({ station: z.string(), celsius: z.number() }) }),
  build: (readings) =>
    readings
      .extend("tenths", z.int(), ({ celsius }) => Math.round(celsius * 10))
      .groupBy("station")
      .aggregate((a) => ({ count: a.count(), min: a.min("tenths"), max: a.max("tenths"), sum: a.sum("tenths") }))
      .write(to.text()),
});
