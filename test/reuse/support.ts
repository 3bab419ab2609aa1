/** A project whose every piece can be edited: three jobs, a flow, and a pipeline of them. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { RunOptions, RunSummary } from "../../runtime/api/exports/runtime.js";
import { jobSource, makeFolder, writeFiles } from "../support/project.js";
import { runJob } from "../support/run.js";

const ROW = "value: z.object({ word: z.string(), n: z.number() })";

/** Each takes a number, and gives the file another meaning for each. */
export const EDITS = {
  "shared.ts": (n) => `export const weight = ${n + 1};`,
  "node_modules/factor/index.js": (n) => `exports.factor = ${n + 1};`,
  "node_modules/outside/index.js": (n) => `export const offset = ${n};`,
  "parse/mapper.ts": (n) => `import { basename } from "node:path";
    import { weight } from "../shared.js";
    export const setup = (ctx) => ctx.side.bonus.toMap();
    export const map = (_, line, ctx) => {
      if (line === "bad") return ctx.reject("a bad line, ${n}");
      const n = weight * ctx.params.by + (ctx.state.get(line) ?? 0) + new Date(0).getHours() + ${n} / 4;
      ctx.emit(null, { word: line, n: line === "index" ? ctx.task.index : n });
      if (line.length > 4) ctx.outputs.long.emit(null, { word: basename(ctx.source.path), n });
      if (line === "named") ctx.file("by", line).emit(null, { word: line, n });
      ctx.count("lines");
    };`,
  "count/mapper.ts": (n) => `import { factor } from "factor";
    export const map = (_, { word, n }, ctx) => { ctx.emit(word, n * factor + ${n}); };`,
  "count/reducer.ts": (n) => `import { sum } from "millrace";
    import { offset } from "outside";
    export const reduce = (word, values, ctx) => { ctx.emit(null, { word, n: sum(values) + offset + Number(process.env.REUSE_OFFSET ?? 0) + ${n} }); };`,
  "totals/flow.ts": (n) => `import { defineFlow, from, to } from "millrace";
    import * as z from "zod";
    export default defineFlow({ name: "totals", inputs: { rows: from.jsonl({ ${ROW} }), more: from.jsonl({ ${ROW} }) },
      build: ({ rows, more }) => rows
        .join(more.pick("word"), { on: { word: "word" }, how: "semi" })
        .extend("m", z.number(), ({ n }) => n + ${n})
        .groupBy("word").aggregate((a) => ({ n: a.sum("m") }))
        .write(to.jsonl()) });`,
  "sort/mapper.ts": (n) => `export const map = (_, { word, n }, ctx) => { ctx.emit(word, n + ${n}); };`,
};

export const pipelineSource = (body: string, preamble = ""): string => `import { definePipeline } from "millrace";
  import * as z from "zod";
  import count from "./count/job.js";
  import parse from "./parse/job.js";
  import sort from "./sort/job.js";
  import totals from "./totals/flow.js";
  ${preamble}
  export default definePipeline({ name: "all", side: ["bonus"], params: z.object({ by: z.int() }),
    async run(p) {
      const parsed = await p.step("parse", parse, { input: p.input, side: { bonus: p.side.bonus }, params: { by: p.params.by } });
      const counted = await p.step("count", count, { input: parsed.output });
      const summed = await p.step("totals", totals, { inputs: { rows: parsed.output, more: counted.output } });
      ${body}
    } });`;

const PAIR = "key: z.string(), value: z.number()";
const FIXED = {
  "node_modules/factor/package.json": '{ "name": "factor", "version": "1.0.0" }',
  "node_modules/outside/package.json":
    '{ "name": "outside", "version": "1.0.0", "type": "module", "main": "index.js" }',
  "parse/job.ts": jobSource(`input: from.text(), side: { bonus: from.keyValue({ ${PAIR} }) }, counters: ["lines"],
    params: z.object({ by: z.int() }), output: to.jsonl({ ${ROW} }), outputs: { long: to.jsonl({ ${ROW}, partitionBy: ["word"] }) }`),
  "count/job.ts": jobSource(
    `input: from.jsonl({ ${ROW} }), shuffle: { ${PAIR} }, output: to.jsonl({ ${ROW} }), external: ["outside"]`,
  ),
  "sort/job.ts": jobSource(`input: from.jsonl({ ${ROW} }), shuffle: { ${PAIR}, partition: "range", reducers: 2 },
    reduce: "identity", output: to.text({ ${PAIR} })`),
  "pipeline.ts": pipelineSource(
    `p.keep("long", parsed.outputs.long); return p.step("sort", sort, { input: summed.output });`,
  ),
};

export class Project {
  readonly folder = makeFolder({
    ...FIXED,
    ...Object.fromEntries(Object.entries(EDITS).map(([name, of]) => [name, of(0)])),
  });
  readonly input = makeFolder({ "b.txt": "mill\nrace\nnamed\n", "d.txt": "mill\nbad\nwheel\n", "f.txt": "pond\n" });
  readonly bonus = makeFolder({ "bonus.tsv": "mill\t1\n" });
  readonly workDir = join(makeFolder(), "work");

  edit(name: keyof typeof EDITS, n: number): void {
    writeFiles(this.folder, { [name]: EDITS[name](n) });
  }

  /** The pipeline, or with `job` the folder of another that takes the same. */
  run({ job = ".", ...options }: Partial<RunOptions> = {}) {
    const given = { input: this.input, side: { bonus: this.bonus }, params: { by: 1 }, maxBadRecords: 100 };
    return runJob(join(this.folder, job), { ...given, workDir: this.workDir, cache: true, ...options });
  }
}

/** Such as `{ map: "2/3 input files are new or have changed" }`, by step or else by stage. */
export function reuseIn({ steps, stages }: RunSummary): Record<string, string> {
  const parts = steps ?? stages.map((stage) => ({ name: stage.flow?.id ?? stage.name, stages: [stage] }));
  return Object.fromEntries(
    parts.map(({ name, stages }) => {
      const total = (of) => stages.reduce((sum, stage) => sum + of(stage), 0);
      const [reused, tasks] = [total(({ reuse }) => reuse?.tasks ?? 0), total(({ tasks }) => tasks)];
      const reason = stages.flatMap(({ reuse }) => reuse?.reasons ?? [])[0];
      return [name, reused === tasks ? "all" : `${reused || "none"}: ${reason}`];
    }),
  );
}

export function cachedFiles(workDir: string): string[] {
  const folder = join(workDir, "cache/format-1");
  return readdirSync(folder).map((name) => join(folder, name));
}
