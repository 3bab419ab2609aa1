import { decimal, defineFlow, to } from "millrace";
import { lineitem } from "../tables.js";

/** What large discounts on small orders cost in one year. */
export default defineFlow({
  name: "discounts",
  inputs: { lineitem },
  build: ({ lineitem }) =>
    lineitem
      .where({ l_shipdate: { gte: "1996-01-01", lt: "1997-01-01" }, l_discount: { gte: 0.08 }, l_quantity: { lt: 25 } })
      .extend("saving", decimal(4), (line) => line.l_extendedprice * line.l_discount)
      .aggregate((a) => ({ lines: a.count(), given_away: a.sum("saving") }))
      .write(to.csv()),
});
