import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import discounts from "./discounts/generated/index.js";
import loyalty from "./loyalty/generated/index.js";

const records = <Row>(rows: Row[]) => rows.map((row, at): [number, Row] => [at, row]);

test("loyalty counts the customers who have placed nothing", async () => {
  const customer = [1, 2, 3].map((c_custkey) => ({ c_custkey, c_name: "", c_nationkey: 0, c_mktsegment: "" }));
  const order = { o_orderstatus: "F", o_orderdate: "1996-01-01", o_comment: "", o_totalprice: 1, o_orderpriority: "" };
  const orders = [
    { ...order, o_orderkey: 10, o_custkey: 1 },
    { ...order, o_orderkey: 11, o_custkey: 1 },
    { ...order, o_orderkey: 12, o_custkey: 2, o_comment: "still pending" },
  ];
  const { text } = await testJob(loyalty).run({ inputs: { customer: records(customer), orders: records(orders) } });
  expect(text).toBe("placed,buyers\n0,2\n2,1\n");
});

test("discounts has its one row when nothing was sold", async () => {
  const { text } = await testJob(discounts).run({ inputs: { lineitem: [] } });
  expect(text).toBe("lines,given_away\n0,0.0000\n");
});
