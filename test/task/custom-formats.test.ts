import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jobSource, makeFolder } from "../support/project.js";
import { runJob } from "../support/run.js";

const guide = readFileSync(new URL("../../docs/guides/custom-formats.md", import.meta.url), "utf8");
const squares = Object.fromEntries(
  [...guide.matchAll(/```ts\n\/\/ jobs\/squares\/(\S+)\n(.*?)```/gs)].map(([, name, code]) => [name, code]),
);

test("the guide's formats read and write as it says", async () => {
  const { lines, files } = await runJob(squares);
  expect(lines).toEqual(Array.from({ length: 100 }, (_, n) => String(n).padStart(6) + String(n * n).padStart(6)));
  expect(Object.keys(files)[0]).toBe("part-m-00000.dat");
});

test("a custom writer is never handed a pair that does not fit its schemas", async () => {
  const job = { ...squares, "mapper.ts": "export const map = (_, number, ctx) => ctx.emit(number, 0.5);" };
  await expect(runJob(job)).rejects.toThrow(/V3.*0\.5/);
});

test("a custom reader's pairs are parsed, and a custom sink is handed the winners' files once the run is decided", async () => {
  const formats = `
    import { writeFileSync } from "node:fs";
    import { openBytes, planFileSplits, readAll, sourceOfPairs, storageFor } from "millrace/formats";
    const commas = {
      plan: (_options, ctx) => planFileSplits(ctx, { splittable: false }),
      async open(split, _options, ctx) {
        const stream = await openBytes(split, 0);
        const text = String(await readAll(stream, split.length, 1000).finally(() => stream.close()));
        return sourceOfPairs(text.split(",").map((item) => [null, Number(item)]), ctx);
      },
    };
    const sink = {
      prepare: async () => ({ open: (out) => ({ write: (_key, value) => out.byte(value) }) }),
      async commit(_options, { parts, target }) {
        const bytes = await Promise.all(parts.map(async (part) => (await storageFor(part)).read(part)));
        writeFileSync(target, Buffer.concat(bytes));
      },
    };`;
  const members = `input: from.custom({ format: commas, key: z.null(), value: z.int() }), map: "identity",
    output: to.custom({ format: sink, key: z.null(), value: z.int() })`;
  const target = join(makeFolder(), "loaded");
  const { summary } = await runJob(
    { "job.ts": jobSource(members, formats) },
    { files: { a: "1,2.5,3", b: "4" }, output: [target], maxBadRecords: 1 },
  );
  expect([...readFileSync(target)]).toEqual([1, 3, 4]);
  expect(summary.rejected.records).toBe(1);
});
