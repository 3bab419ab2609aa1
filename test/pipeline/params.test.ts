import { join } from "node:path";
import { expect, test } from "vitest";
import { jobSource, makeFolder } from "../support/project.js";
import { runJob } from "../support/run.js";

const PARAMS = `z.object({
  note: z.string().nullable(), id: z.union([z.int(), z.string()]), cents: z.number().transform((dollars) => dollars * 100),
  when: z.array(z.union([z.date(), z.string(), z.int64()])).default([]), tags: z.set(z.string()).optional(),
})`;

const folder = makeFolder({
  "show/job.ts": jobSource(`input: from.text(), output: to.text(), params: ${PARAMS}`),
  "show/mapper.ts": `import { inspect } from "node:util";
    export const map = (_, line, ctx) => ctx.emit(null, inspect(ctx.params, { breakLength: Infinity, compact: true, sorted: true }));`,
  "pipeline.ts": `import { definePipeline } from "millrace"; import * as z from "zod"; import show from "./show/job.js";
    export default definePipeline({ name: "forward", params: ${PARAMS},
      run: (p) => p.step("show", show, { input: p.input, params: { ...p.params, ...(p.params.id === 0 && { cents: 3 }) } }) });`,
});
const shown = async (job, options) => (await runJob(job, { files: { "a.txt": "x\n" }, ...options })).lines[0];

test.each([
  [
    { params: { note: null, id: "42", cents: 2, when: [new Date(0), 5n], tags: new Set(["a"]) } },
    "{ cents: 200, id: '42', note: null, tags: Set(1) { 'a' }, when: [ 1970-01-01T00:00:00.000Z, 5n ] }",
  ],
  [
    { paramTexts: { note: "", id: "42", cents: "2", when: '["2027-01-02","x"]', tags: '["a"]' } },
    "{ cents: 200, id: 42, note: '', tags: Set(1) { 'a' }, when: [ 2027-01-02T00:00:00.000Z, 'x' ] }",
  ],
])("parameters %# reach a job alone and through a pipeline as they were given", async (options, expected) => {
  expect([await shown(join(folder, "show"), options), await shown(folder, options)]).toEqual([expected, expected]);
});

test("a value that a pipeline makes itself goes through the step's transform", async () => {
  expect(await shown(folder, { params: { id: 0, cents: 2 } })).toContain("cents: 300");
});
