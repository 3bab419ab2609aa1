import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import job from "./generated/index.js";

test("each station's contents go to a file of its own", async () => {
  const { files } = await testJob(job).run({ input: { contents: "north rain\nsouth sun\nnorth more rain\n" } });
  expect(files).toEqual({
    "north-r-00000": [
      [null, "rain"],
      [null, "more rain"],
    ],
    "south-r-00000": [[null, "sun"]],
  });
});
