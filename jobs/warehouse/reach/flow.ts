import { defineFlow, to } from "millrace";
import { lineitem } from "../tables.js";

/** For each way of shipping: how many suppliers use it, and the median size of a line. */
export default defineFlow({
  name: "reach",
  inputs: { lineitem },
  build: ({ lineitem }) =>
    lineitem
      .where({ l_shipdate: { gte: "1995-01-01" } })
      .rename({ l_shipmode: "mode" })
      .groupBy("mode")
      .aggregate((a) => ({ suppliers: a.countDistinct("l_suppkey"), median_units: a.quantile("l_quantity", 0.5) }))
      .sortBy({ mode: "asc" })
      .write(to.csv()),
});
