import { decimal, defineJob, from, to } from "millrace";
import * as z from "zod";
import { lineitem } from "../../warehouse/tables.js";

const Group = z.object({ flag: z.string(), status: z.string() });
const Totals = z.object({ lines: z.int(), units: decimal(2), gross: decimal(2), given_away: decimal(4) });

/** Totals for each flag and status. */
export default defineJob({
  name: "pricing",
  input: from.parquet({
    value: lineitem.value.pick({
      l_quantity: true,
      l_extendedprice: true,
      l_discount: true,
      l_tax: true,
      l_returnflag: true,
      l_linestatus: true,
      l_shipdate: true,
    }),
  }),
  shuffle: { key: Group, value: Totals.extend({ tax: decimal(2) }), combine: true, reducers: 1 },
  output: to.csv({ key: Group, value: Totals.extend({ mean_tax: z.number() }) }),
});
