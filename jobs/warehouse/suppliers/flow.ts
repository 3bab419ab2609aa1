import { defineFlow, to } from "millrace";
import * as z from "zod";
import { lineitem, nation, part, region, supplier } from "../tables.js";

/** Sales of copper parts by European country and year. */
export default defineFlow({
  name: "suppliers",
  inputs: { lineitem, nation, part, region, supplier },
  build: ({ lineitem, nation, part, region, supplier }) =>
    lineitem
      .join(
        part.filter(({ p_type }) => p_type.endsWith("COPPER")),
        { on: { l_partkey: "p_partkey" } },
      )
      .join(supplier, { on: { l_suppkey: "s_suppkey" } })
      .join(nation, { on: { s_nationkey: "n_nationkey" } })
      .join(region.where({ r_name: "EUROPE" }), { on: { n_regionkey: "r_regionkey" } })
      .extend("shipped", z.int(), (line) => Number(line.l_shipdate.slice(0, 4)))
      .rename({ n_name: "country" })
      .groupBy("country", "shipped")
      .aggregate((a) => ({ lines: a.count(), gross: a.sum("l_extendedprice") }))
      .sortBy({ country: "asc", shipped: "asc" })
      .write(to.csv()),
});
