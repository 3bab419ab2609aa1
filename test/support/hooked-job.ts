/** Jobs whose tasks a test can hold up, break and count. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jobSource, makeFolder, makeJob } from "./project.js";
import { type CommandOptions, millrace, startMillrace, until } from "./run.js";

export const INPUT = { "a.txt": "ant bee\ncat ant\n", "b.txt": "bee dog\n", "c.txt": "eel ant\nfox\n" };
export const COUNTS = ["ant\t3", "bee\t2", "cat\t1", "dog\t1", "eel\t1", "fox\t1"];

const HOOKS = `
import { appendFileSync, existsSync, readFileSync } from "node:fs";
const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
/** Notes the attempt, then runs the script that the test has left for its task, if any. */
export async function hook(ctx) {
  const folder = ctx.params.folder;
  appendFileSync(folder + "/started", ctx.task.id + " " + process.pid + "\\n");
  const path = folder + "/" + ctx.task.id + ".js";
  const hold = async (name = "go") => { while (!existsSync(folder + "/" + name)) await sleep(10); };
  const AsyncFunction = (async () => {}).constructor;
  if (existsSync(path)) await AsyncFunction("ctx", "hold", "sleep", readFileSync(path, "utf8"))(ctx, hold, sleep);
}`;

/** Counts words, one map task a file. Unless `members` gives a stage's options, no slow task gets a second copy. */
export function hookedJob(members = "", more: Record<string, string> = {}): string {
  const stages = ["map:", "reduce:"].filter((stage) => !members.includes(stage));
  return makeJob({
    "job.ts": jobSource(`
      input: from.text({ pack: false }),
      shuffle: { key: z.string(), value: z.int() },
      output: to.text({ key: z.string(), value: z.int() }),
      params: z.object({ folder: z.string() }),
      ${stages.map((stage) => `${stage} { speculate: false },`).join("")}
      ${members}`),
    "hooks.ts": HOOKS,
    "mapper.ts": `export { hook as setup } from "./hooks.js";
      export const map = (_, line, ctx) => { for (const word of line.split(" ")) ctx.emit(word, 1); };`,
    "reducer.ts": `export { hook as setup } from "./hooks.js";
      export const reduce = (word, counts, ctx) => { ctx.emit(word, [...counts].length); };`,
    ...more,
  });
}

/** A project folder with an input, in which to run the command. */
export class Bench {
  readonly folder = makeFolder(Object.fromEntries(Object.entries(INPUT).map(([name, text]) => [`in/${name}`, text])));
  readonly output = join(this.folder, "out");
  readonly workDir = join(this.folder, ".millrace");

  constructor(readonly job: string) {}

  /** Has a task run `code` before its first record. It can use `ctx`, `await hold()` and `await sleep(ms)`. */
  script(task: string, code: string): this {
    writeFileSync(join(this.folder, `${task}.js`), code);
    return this;
  }

  release(name = "go"): void {
    writeFileSync(join(this.folder, name), "");
  }

  args(...more: string[]): string[] {
    const flags = ["--input", "in", "--output", "out", "--reducers", "2", "--param", `folder=${this.folder}`];
    return ["run", this.job, ...flags, ...more];
  }

  options(more = {}) {
    const { job, folder, output, workDir } = this;
    return { job, input: join(folder, "in"), output, workDir, reducers: 2, params: { folder }, redis: false, ...more };
  }

  command(args: string[], options?: CommandOptions) {
    return millrace(args, { cwd: this.folder, ...options });
  }

  start(args: string[], options?: CommandOptions) {
    return startMillrace(args, { cwd: this.folder, ...options });
  }

  /** Each attempt so far. */
  started(): { task: string; pid: number }[] {
    const path = join(this.folder, "started");
    const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => line.split(" ")).map(([task, pid]) => ({ task, pid: Number(pid) }));
  }

  attemptsOf(task: string): number {
    return this.started().filter((attempt) => attempt.task === task).length;
  }

  /** Resolves to the task's process id. */
  async untilStarted(task: string): Promise<number> {
    return (await until(() => this.started().findLast((attempt) => attempt.task === task))).pid;
  }

  /** The files of runs that have not been cleaned up. */
  liveFiles(): string[] {
    return readdirSync(join(this.workDir, "runs"), { recursive: true, encoding: "utf8" });
  }
}
