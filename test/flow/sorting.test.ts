import { expect, test } from "vitest";
import { makeFolder, wireJob } from "../support/project.js";
import { runFlow } from "./support.js";

const COUNT = 6000;
const flow = await wireJob({
  "flow.ts": `import { defineFlow, from, to } from "millrace";
    import * as z from "zod";
    export default defineFlow({
      name: "test",
      input: from.csv({ value: z.object({ key: z.int(), at: z.int() }) }),
      build: (rows) => rows.where({ at: { not: 7 } }).sortBy({ key: "desc" }).write(to.jsonl()),
    });`,
});

test.each([
  ["scattered keys are shuffled once", (at) => (at * 7919) % 500, 1],
  ["sorted keys are shuffled once", (at) => at >> 2, 1],
  [
    "keys that the heads of the files misrepresent are shuffled again",
    (at) => (at % 1000 < 600 ? at % 9 : 100 + (at % 97)),
    2,
  ],
])("%s, and ties keep their order", async (_name, keyOf, shuffles) => {
  const rows = Array.from({ length: COUNT }, (_, at) => ({ key: keyOf(at), at }));
  const fileOf = (n) => rows.slice(1000 * n, 1000 * (n + 1)).map(({ key, at }) => `${key},${at}\n`);
  const folder = makeFolder(
    Object.fromEntries(
      [0, 1, 2, 3, 4, 5].map((n) => [`${n}.csv`, `key,at\n${n === 2 ? "bad,row\n" : ""}${fileOf(n).join("")}`]),
    ),
  );
  const { counters, rowsOf, parts } = await runFlow(
    flow,
    { input: [folder] },
    { splitSize: 12_000, reducers: 6, maxBadRecords: 1 },
  );
  const expected = rows.filter(({ at }) => at !== 7).sort((a, b) => b.key - a.key);
  expect(rowsOf("output")).toEqual(expected);
  expect(Math.abs(parts - 6)).toBeLessThanOrEqual(2);
  expect(counters).toMatchObject({ MAP_OUTPUT_RECORDS: shuffles * expected.length, BAD_RECORDS: 1 });
});
