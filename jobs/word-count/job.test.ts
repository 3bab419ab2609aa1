import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import job from "./generated/index.js";

test("each word is counted across lines", async () => {
  const { output } = await testJob(job).run({
    input: [
      [0, "to be or"],
      [9, "not  to be"],
    ],
  });
  expect(output).toEqual([
    ["be", 2],
    ["not", 1],
    ["or", 1],
    ["to", 2],
  ]);
});
