import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import pricing from "./pricing/generated/index.js";

test("pricing adds up the lines that had shipped", async () => {
  const line = { l_quantity: 2, l_extendedprice: 10.1, l_discount: 0.05, l_returnflag: "A", l_linestatus: "F" };
  const { text } = await testJob(pricing).run({
    input: [
      [0, { ...line, l_tax: 0.25, l_shipdate: "1998-08-15" }],
      [1, { ...line, l_tax: 0.75, l_shipdate: "1992-01-01" }],
      [2, { ...line, l_tax: 0, l_shipdate: "1998-08-16" }],
    ],
  });
  expect(text).toBe("flag,status,lines,units,gross,given_away,mean_tax\nA,F,2,4.00,20.20,1.0100,0.5\n");
});
