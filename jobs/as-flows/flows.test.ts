import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import join from "./join/generated/index.js";
import sort from "./sort/generated/index.js";
import stationStats from "./station-stats/generated/index.js";
import visits from "./visits/generated/index.js";
import wordCount from "./word-count/generated/index.js";

test("word-count counts across lines", async () => {
  const { text } = await testJob(wordCount).run({ input: { contents: "to be or\nnot  to be\n" } });
  expect(text).toBe("be\t2\nnot\t1\nor\t1\nto\t2\n");
});

test("station-stats works in tenths of a degree", async () => {
  const { text } = await testJob(stationStats).run({ input: { contents: "Oslo;-1.5\nLima;20.0\nOslo;4.2\n" } });
  expect(text).toBe("Lima\t1\t200\t200\t200\nOslo\t2\t-15\t42\t27\n");
});

test("sort orders by key", async () => {
  const { text } = await testJob(sort).run({ input: { contents: "c\t1\na\t2\nb\t3\n" } });
  expect(text).toBe("a\t2\nb\t3\nc\t1\n");
});

test("join leaves out orders without a customer", async () => {
  const inputs = { customers: { contents: "1,Acme,NZ\n" }, orders: { contents: "10,1,250,gift\n11,2,900,lost\n" } };
  expect((await testJob(join).run({ inputs })).text).toBe("10\t250\tgift\tAcme\tNZ\n");
});

test("visits takes events in any order", async () => {
  const contents = [5000, 100, 200].map((ts) => `{"user":"u1","ts":${ts}}\n`).join("");
  expect((await testJob(visits).run({ input: { contents } })).text).toBe("u1\t3\t2\n");
});
