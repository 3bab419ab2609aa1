import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import job from "./generated/index.js";

test("words are counted over all lines", async () => {
  const { output } = await testJob(job).run({
    input: [
      [0, "to be or"],
      [9, "not to be"],
    ],
  });
  expect(output).toEqual([
    ["be", 2],
    ["not", 1],
    ["or", 1],
    ["to", 2],
  ]);
});

test("the mapper emits each word once", async () => {
  const { output } = await testJob(job).map({ input: [[0, " to  be "]] });
  expect(output).toEqual([
    ["to", 1],
    ["be", 1],
  ]);
});

test("the reducer adds up partial counts", async () => {
  const { output } = await testJob(job).reduce({ input: [["be", [2, 3]]] });
  expect(output).toEqual([["be", 5]]);
});
