import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import job from "./generated/index.js";

test("each station gets its count, extremes and sum, in tenths of a degree", async () => {
  const { output } = await testJob(job).run({ input: { contents: "Oslo;-1.5\nLima;20.0\nOslo;4.2\n" } });
  expect(output).toEqual([
    ["Lima", { count: 1, min: 200, max: 200, sum: 200 }],
    ["Oslo", { count: 2, min: -15, max: 42, sum: 27 }],
  ]);
});
