/** A word count whose tasks note each start, and can be held at their start for as long as a test likes. */
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./fleet.js";
import { randomFlow } from "./random-flow.js";

export interface GatedJobOptions {
  /** One input file each. 4 by default. */
  readonly maps?: number;
  /** 2 by default. */
  readonly reducers?: number;
  /** Milliseconds that every task waits. */
  readonly pause?: number;
  /** The options of both stages. Without `speculate: true`, only a fault makes a task start twice. */
  readonly stage?: object;
  /** Where to keep the job's own folder, if not beside its data. */
  readonly jobs?: string;
  /** Runs `randomFlow` over the same words. The gate knows its stages as `m`, `keys`, `join` and `lots`. */
  readonly isFlow?: boolean;
}

export interface Start {
  /** Such as `m-00003`. */
  readonly task: string;
  /** The process ids of the worker or command, and of the task. */
  readonly worker: number;
  readonly pid: number;
}

const GATE = `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export async function setup({ params: { control, pause }, task }) {
  appendFileSync(control + "/starts", JSON.stringify({ task: task.id, worker: process.ppid, pid: process.pid }) + "\\n");
  console.log("started " + task.id + " in " + JSON.stringify(process.env.MILLRACE_REDIS_URL ?? "no fleet"));
  const marked = (mark) => [task.id, task.id[0], process.ppid].some((name) => existsSync(control + "/" + mark + "-" + name));
  while (marked("hold")) await sleep(10);
  while (marked("spin"));
  if (marked("throw")) throw new Error("told to throw");
  if (marked("poison")) process.kill(process.ppid, "SIGKILL");
  if (marked("poison")) await sleep(60_000);
  for (const kept = []; marked("leak"); ) kept.push(Array.from({ length: 1e5 }, Math.random));
  if (pause > 0) await sleep(pause);
}
`;

/** `hold` waits, `spin` loops, `leak` fills the heap, `throw` throws, and `poison` kills the task's worker. */
export type Mark = "hold" | "spin" | "leak" | "throw" | "poison";

export class GatedJob {
  readonly folder: string;
  readonly input: string;
  readonly output: string;
  /** What every undisturbed run gives. */
  readonly lines: string[];
  private readonly control: string;
  private readonly options: Required<GatedJobOptions>;

  constructor(
    parent: string,
    { maps = 4, reducers = 2, pause = 0, stage = {}, jobs = parent, isFlow = false }: GatedJobOptions = {},
  ) {
    this.options = { maps, reducers, pause, stage, jobs, isFlow };
    const root = mkdtempSync(join(parent, "gated-"));
    [this.input, this.control, this.output] = ["input", "control", "output"].map((name) => join(root, name));
    for (const folder of [this.input, this.control]) mkdirSync(folder);
    // Jobs with the same options share a folder, and so generate their code once.
    this.folder = join(jobs, `${isFlow ? "flow" : "job"}${JSON.stringify(stage).replace(/\W+/g, "-")}`);
    if (mkdirSync(this.folder, { recursive: true })) {
      const files = isFlow
        ? { "flow.ts": randomFlow({ speculate: false, ...stage }), "gate.ts": GATE }
        : sources(stage);
      for (const [name, text] of Object.entries(files)) writeFileSync(join(this.folder, name), text);
    }

    const counts = new Map<string, number>();
    for (let map = 0; map < maps; map++) {
      const words = Array.from({ length: 30 }, (_, index) => `w${(map * 7 + index * index) % 41}`);
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
      writeFileSync(join(this.input, `${String(map).padStart(5, "0")}.txt`), `${words.join("\n")}\n`);
    }
    this.lines = [...counts].map(([word, count]) => `${word}\t${count}`).sort();
  }

  /** The command that runs it. */
  args(...more: string[]): string[] {
    const { reducers, pause } = this.options;
    const params = ["--param", `control=${this.control}`, "--param", `pause=${pause}`];
    const output = more.includes("--output") ? [] : ["--output", this.output];
    return ["run", this.folder, "--input", this.input, ...output, "--reducers", String(reducers), ...params, ...more];
  }

  /** `which` is a task's id, `m` or `r` for a whole stage, or a worker's process id. Returns what lifts the mark. */
  mark(mark: Mark, which: string | number): () => void {
    const path = join(this.control, `${mark}-${which}`);
    writeFileSync(path, "");
    return () => rmSync(path, { force: true });
  }

  /** The starts so far of tasks whose ids begin with `prefix`. */
  starts(prefix = ""): Start[] {
    const path = join(this.control, "starts");
    const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line): Start => JSON.parse(line)).filter((start) => start.task.startsWith(prefix));
  }

  /** Waits until so many tasks whose ids begin with `prefix` have started. */
  started(prefix = "", count = 1): Promise<Start[]> {
    return eventually(() => (this.starts(prefix).length >= count ? this.starts(prefix) : undefined));
  }

  /** Everything in an output folder but `_SUCCESS`, which must be there. */
  written(output: string = this.output): Record<string, string> {
    if (!existsSync(join(output, "_SUCCESS"))) throw new Error(`${output} has no _SUCCESS.`);
    const entries = readdirSync(output, { withFileTypes: true }).filter(({ name }) => name !== "_SUCCESS");
    const read = (name: string): string => readFileSync(join(output, name), "utf8");
    return Object.fromEntries(entries.map((entry) => [entry.name, entry.isFile() ? read(entry.name) : "a folder"]));
  }

  writtenLines(): string[] {
    return Object.values(this.written()).join("").split("\n").filter(Boolean).sort();
  }
}

function sources(stage: object): Record<string, string> {
  const options = JSON.stringify({ speculate: false, ...stage });
  return {
    "job.ts": `import { defineJob, from, to } from "millrace";
import * as z from "zod";
export default defineJob({
  name: "gated",
  input: from.text({ pack: false }),
  shuffle: { key: z.string(), value: z.int() },
  output: to.text({ key: z.string(), value: z.int() }),
  map: ${options},
  reduce: ${options},
  params: z.object({ control: z.string(), pause: z.int() }),
  counters: ["words"],
});`,
    "gate.ts": GATE,
    "mapper.ts": `export { setup } from "./gate.js";
export const map = (_offset, word, ctx) => { ctx.count("words"); ctx.emit(word, 1); };`,
    "reducer.ts": `import { sum } from "millrace";
export { setup } from "./gate.js";
export const reduce = (word, counts, ctx) => { ctx.emit(word, sum(counts)); };`,
  };
}
