import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import job from "./generated/index.js";

test("orders get their customer, and those without one are counted", async () => {
  const { output, counters } = await testJob(job).run({
    inputs: {
      customers: [[0, { id: 1, name: "Acme", country: "NZ" }]],
      orders: { contents: "10,1,250,gift\n11,2,900,lost\n" },
    },
  });
  expect(output).toEqual([[10, { cents: 250, note: "gift", name: "Acme", country: "NZ" }]]);
  expect(counters.orphans).toBe(1);
});
