import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import job from "./generated/index.js";

const input = [5000, 100, 200].map((ts, offset) => [offset, { user: "u1", ts }] as const);

test("a pause of more than half an hour starts a new visit, in whatever order events come", async () => {
  const { output } = await testJob(job).run({ input });
  expect(output).toEqual([["u1", { events: 3, visits: 2 }]]);
});

test("the pause is a parameter", async () => {
  const { output } = await testJob(job).run({ input, params: { gap: 50 } });
  expect(output).toEqual([["u1", { events: 3, visits: 3 }]]);
});
