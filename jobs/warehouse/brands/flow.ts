import { defineFlow, to } from "millrace";
import { lineitem, part } from "../tables.js";

/** Sales by brand and container. */
export default defineFlow({
  name: "brands",
  inputs: { lineitem, part },
  build: ({ lineitem, part }) =>
    lineitem
      .join(part, { on: { l_partkey: "p_partkey" } })
      .rename({ p_brand: "brand", p_container: "container" })
      .groupBy("brand", "container")
      .aggregate((a) => ({ lines: a.count(), gross: a.sum("l_extendedprice"), most: a.max("l_quantity") }))
      .sortBy({ brand: "asc", container: "asc" })
      .write(to.csv()),
});
