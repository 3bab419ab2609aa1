import { expect, test } from "vitest";
import { runJob } from "../support/run.js";
import { COUNTS, job, makePipeline } from "./steps.js";

const pipeline = makePipeline(
  {
    params: `const { output } = await p.step("count", count, { input: p.input });
      let last = await p.step("default", memo, { input: output, side: { old: output } });
      for (const by of [10, 100]) last = await p.step("by-" + by, memo, { input: last.output, side: { old: output }, params: { by } });
      return last;`,
    side: `let last = await p.step("count", count, { input: p.input });
      for (const round of [1, 2, 3]) last = await p.step("round-" + round, memo, { input: last.output, side: { old: last.output } });
      return last;`,
  },
  {
    "memo/job.ts": job(`input: from.keyValue({ ${COUNTS} }), side: { old: from.keyValue({ ${COUNTS} }) },
      params: z.object({ by: z.int().default(1) }), output: to.text({ ${COUNTS} })`),
    "memo/mapper.ts": `let by, old;
      export async function setup(ctx) { by ??= ctx.params.by; old ??= await ctx.side.old.toMap(); }
      export const map = (word, n, ctx) => ctx.emit(word, n + by * old.get(word));`,
  },
);

test.each([
  ["params", "a\t112"],
  ["side", "a\t8"],
])("what a job keeps of its %s in a module's variable does not reach another step", async (plan, line) => {
  const { lines } = await runJob(pipeline, { files: { "in.txt": "a\n" }, params: { plan }, concurrency: 1 });
  expect(lines).toEqual([line]);
});
