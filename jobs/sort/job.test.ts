import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import job from "./generated/index.js";

test("the parts, one after another, are in order", async () => {
  const { text, files } = await testJob(job).run({ input: { contents: "d\t1\nb\t2\nc\t3\na\t4\n" }, reducers: 2 });
  expect(text).toBe("a\t4\nb\t2\nc\t3\nd\t1\n");
  expect(Object.keys(files)).toEqual(["part-r-00000", "part-r-00001"]);
});
