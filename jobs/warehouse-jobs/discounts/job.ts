import { decimal, defineJob, from, to } from "millrace";
import * as z from "zod";
import { lineitem } from "../../warehouse/tables.js";

const Totals = z.object({ lines: z.int(), given_away: decimal(4) });

/** What large discounts on small orders cost in one year. */
export default defineJob({
  name: "discounts",
  input: from.parquet({
    value: lineitem.value.pick({ l_quantity: true, l_extendedprice: true, l_discount: true, l_shipdate: true }),
  }),
  shuffle: { key: z.null(), value: Totals, combine: true, reducers: 1 },
  output: to.csv({ value: Totals }),
});
