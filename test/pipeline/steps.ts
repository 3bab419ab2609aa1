/** Jobs for the pipelines under test. One folder serves them all: `--param plan=NAME` picks the function. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jobSource, makeFolder } from "../support/project.js";

export const job = (members, preamble = "") => jobSource(members, `import * as z from "zod";\n${preamble}`);
export const COUNTS = "key: z.string(), value: z.int()";

const JOBS = {
  "count/job.ts": job(`input: from.text(), shuffle: { ${COUNTS} }, output: to.text({ ${COUNTS} }),
    outputs: { long: to.csv({ value: z.object({ word: z.string() }) }) }`),
  "count/mapper.ts": `export const map = (_, line, ctx) => {
    if (line === "bad") ctx.reject("a bad line");
    for (const word of line.split(" ")) ctx.emit(word, 1);
  };`,
  "count/reducer.ts": `export const reduce = (word, ones, ctx) => {
    ctx.emit(word, [...ones].length);
    if (word.length > 5) ctx.outputs.long.emit(null, { word });
  };`,
  // With a gate folder, it notes that it ran, and waits for a file there.
  "add/job.ts": job(`input: from.keyValue({ ${COUNTS} }), output: to.text({ ${COUNTS} }), counters: ["small"],
    params: z.object({ by: z.int().default(1), gate: z.string().optional(), name: z.string().optional(), until: z.string().optional() })`),
  "add/mapper.ts": `import { appendFileSync, existsSync } from "node:fs";
    export async function setup({ params: { gate, name, until } }) {
      if (!gate) return;
      appendFileSync(gate + "/ran", name + "\\n");
      appendFileSync(gate + "/" + name, "");
      console.log("hello from " + name);
      while (until && !existsSync(gate + "/" + until)) await new Promise((done) => setTimeout(done, 10));
      if (until && existsSync(gate + "/fail")) throw new Error("told to fail");
    }
    export const map = (word, n, ctx) => { if (n + ctx.params.by < 5) ctx.count("small"); ctx.emit(word, n + ctx.params.by); };`,
};

/** `plans` are the bodies of functions of `p`, and of `gate`, a folder. Each job or flow of `more` is imported by its path's first word. */
export function makePipeline(plans, more = {}, members = "") {
  const files = { ...JOBS, ...more };
  const jobs = Object.keys(files).filter((path) => /^\w+(\/job|[/.]flow)\.ts$/.test(path));
  return makeFolder({
    ...files,
    "pipeline.ts": `import { definePipeline } from "millrace";
      import * as fs from "node:fs";
      import * as z from "zod";
      ${jobs.map((path) => `import ${path.split(/[/.]/)[0]} from "./${path.replace(/ts$/, "js")}";`).join("\n")}
      const plans = { ${Object.entries(plans).map(([name, body]) => `async ${name}(p, gate) { ${body} }`)} };
      export default definePipeline({ name: "plans", ${members}
        params: z.object({ plan: z.string(), gate: z.string().optional(), since: z.array(z.date()).default([]) }),
        run: (p) => plans[p.params.plan](p, p.params.gate) });`,
  });
}

/** Three steps, of which the last waits for the file `open`. */
export const GATED = `
  console.log("the function starts");
  fs.writeFileSync(gate + "/host", String(process.pid));
  const counted = await p.step("count", count, { input: p.input });
  const first = await p.step("first", add, { input: counted.output, params: { gate, name: "first" } });
  const by = fs.existsSync(gate + "/diverge") ? 2 : 1;
  if (!fs.existsSync(gate + "/skip")) await p.step("aside", add, { input: first.output, params: { by } });
  return await p.step("second", add, { input: first.output, params: { gate, name: "second", until: "open" } });`;

export const ranIn = (gate) => readFileSync(join(gate, "ran"), "utf8").trim().split("\n");
