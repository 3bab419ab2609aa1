/** The tables of TPC-H, as Parquet. Each flow reads only the columns that it uses. */
import { decimal, from } from "millrace";
import * as z from "zod";

const money = decimal(2);
const day = z.iso.date();

export const lineitem = from.parquet({
  value: z.object({
    l_orderkey: z.int(),
    l_partkey: z.int(),
    l_suppkey: z.int(),
    l_linenumber: z.int(),
    l_quantity: decimal(2),
    l_extendedprice: money,
    l_discount: decimal(2),
    l_tax: decimal(2),
    l_returnflag: z.string(),
    l_linestatus: z.string(),
    l_shipdate: day,
    l_commitdate: day,
    l_receiptdate: day,
    l_shipmode: z.string(),
    l_comment: z.string(),
  }),
});

export const orders = from.parquet({
  value: z.object({
    o_orderkey: z.int(),
    o_custkey: z.int(),
    o_orderstatus: z.string(),
    o_totalprice: money,
    o_orderdate: day,
    o_orderpriority: z.string(),
    o_comment: z.string(),
  }),
});

export const customer = from.parquet({
  value: z.object({ c_custkey: z.int(), c_name: z.string(), c_nationkey: z.int(), c_mktsegment: z.string() }),
});
export const part = from.parquet({
  value: z.object({ p_partkey: z.int(), p_brand: z.string(), p_type: z.string(), p_container: z.string() }),
});
export const supplier = from.parquet({ value: z.object({ s_suppkey: z.int(), s_nationkey: z.int() }) });
export const nation = from.parquet({
  value: z.object({ n_nationkey: z.int(), n_name: z.string(), n_regionkey: z.int() }),
});
export const region = from.parquet({ value: z.object({ r_regionkey: z.int(), r_name: z.string() }) });
