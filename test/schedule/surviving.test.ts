import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { logs, resume, run, status } from "../../runtime/api/exports/runtime.js";
import { packageRoot } from "../../runtime/base/package-info.js";
import { isAlive } from "../support/fleet.js";
import { Bench, COUNTS, hookedJob } from "../support/hooked-job.js";
import { jobSource, makeFolder, makeJob } from "../support/project.js";
import { linesOf, readOutput, runJob, until } from "../support/run.js";

const job = hookedJob();
let undisturbed: { files: Record<string, string>; counters: object };

beforeAll(async () => {
  const bench = new Bench(job);
  undisturbed = { counters: (await run(bench.options())).counters, files: readOutput(bench.output) };
  expect(linesOf(undisturbed.files).sort()).toEqual(COUNTS);
});

function expectUndisturbed(bench: Bench, { counters }): void {
  expect({ counters, files: readOutput(bench.output) }).toEqual(undisturbed);
  expect(bench.liveFiles()).toEqual([]);
}

/** Runs one task at a time, and interrupts the run once `task` has started. */
async function interruptAt(bench: Bench, task: string): Promise<void> {
  const interrupt = new AbortController();
  const running = run(
    bench.script(task, "await hold()").options({ runId: "a", concurrency: 1, signal: interrupt.signal }),
  );
  await bench.untilStarted(task);
  interrupt.abort();
  await expect(running).rejects.toMatchObject({ summary: { state: "interrupted" } });
  bench.release();
}

function mapOutputOf(bench: Bench, task: string): string | undefined {
  const folder = join(bench.workDir, "runs/a/data");
  const name = readdirSync(folder).find((file) => file.startsWith(task));
  return name && join(folder, name);
}

describe("a task that fails", () => {
  test("is tried again in a new process when its process dies", async () => {
    const bench = new Bench(job).script("m-00001", `if (ctx.task.attempt < 3) process.kill(process.pid, "SIGKILL")`);
    const summary = await run(bench.options());
    expectUndisturbed(bench, summary);
    const { attempts } = await status(summary.runId, bench.options());
    const [first, second, third] = attempts.filter(({ task }) => task === "m-00001");
    expect([first.state, second.state, third.state]).toEqual(["failed", "failed", "won"]);
    expect(third.startedAt - (second.endedAt as number)).toBeGreaterThanOrEqual(590);
  });

  test("is not tried again when the job's code throws, and stops the rest", async () => {
    const bench = new Bench(job)
      .script("m-00000", "await hold()")
      .script("m-00001", "await hold('fail'); throw new Error('no luck')");
    const running = run(bench.options({ concurrency: 2 }));
    const held = await bench.untilStarted("m-00000");
    bench.release("fail");
    await expect(running).rejects.toThrow(/no luck/);
    expect([bench.attemptsOf("m-00001"), bench.attemptsOf("m-00002"), isAlive(held)]).toEqual([1, 0, false]);
    expect(existsSync(bench.output)).toBe(false);
  });

  test("gets as many attempts as its stage declares, and then fails the run with its cause", async () => {
    const bench = new Bench(hookedJob("reduce: { attempts: 2, speculate: false }")).script(
      "r-00001",
      "throw new Error('busy')",
    );
    await expect(run(bench.options({ concurrency: 1 }))).rejects.toThrow(/busy[\s\S]*task r-00001, attempt 2/);
    expect(bench.attemptsOf("r-00001")).toBe(2);
    expect(existsSync(bench.output)).toBe(false);
  });

  test("fails the run with the cause of a rejection that nobody awaited", async () => {
    const bench = new Bench(job).script("m-00000", "Promise.reject(new Error('loose')); await sleep(50)");
    await expect(run(bench.options())).rejects.toThrow(/loose/);
  });

  test("times out when it spins, but not while it reports its status", async () => {
    const bench = new Bench(hookedJob(`map: { timeout: "2s", attempts: 2, speculate: false }`))
      .script("m-00000", "while (ctx.task.attempt === 1);")
      .script("m-00001", "for (const end = Date.now() + 2600; Date.now() < end; ) ctx.status('thinking');");
    const summary = await run(bench.options({ concurrency: 2 }));
    expectUndisturbed(bench, summary);
    const { failures } = await status(summary.runId, bench.options());
    expect(failures).toContainEqual(expect.objectContaining({ task: "m-00000", kind: "timeout" }));
  });

  test.each([
    ["objects", "const kept = []; for (;;) kept.push(new Array(10000).fill(kept.length));"],
    ["Buffers", "const kept = []; for (;;) { kept.push(Buffer.alloc(8e6, 1)); await sleep(5); }"],
  ])("takes down only itself when it leaks %s, and the message says what to change", async (_, leak) => {
    const bench = new Bench(job).script("m-00002", leak);
    await expect(run(bench.options({ taskMemory: "64MB" }))).rejects.toThrow(/out of memory.*--task-memory/);
    expect(existsSync(bench.output)).toBe(false);
  });

  test("may keep more than the default task memory in its own objects, where the machine has room", async () => {
    const bench = new Bench(job).script(
      "m-00000",
      "const kept = []; while (kept.length < 400) kept.push(new Array(1e5).fill(0.5));",
    );
    expectUndisturbed(bench, await run(bench.options({ concurrency: 1 })));
  });

  test("fails the run when bad records pass the limit in sum, though no one task has too many", async () => {
    const rejecting = {
      "job.ts": jobSource("input: from.text({ pack: false }), output: to.text()"),
      "mapper.ts": `export const map = (_, line, ctx) => { ctx.reject("no " + line); };`,
    };
    const files = { a: "1\n2\n", b: "3\n4\n" };
    await expect(runJob(rejecting, { files, maxBadRecords: 3 })).rejects.toThrow(/4 bad records.*allows 3/);
    const { summary, output } = await runJob(rejecting, { files, maxBadRecords: 4 });
    expect(summary.rejected).toEqual({ records: 4, path: join(output, "_rejected") });
  });
});

describe("scheduling", () => {
  test("a straggler gets a second copy, and only one of them counts", async () => {
    const bench = new Bench(hookedJob("map: {}")).script("m-00000", "if (ctx.task.attempt === 1) await hold()");
    const summary = await run(bench.options({ concurrency: 2 }));
    expectUndisturbed(bench, summary);
    const { attempts } = await status(summary.runId, bench.options());
    expect(attempts).toContainEqual(expect.objectContaining({ task: "m-00000", state: "won", speculative: true }));
  });

  test.each(["async () => {}", "() => Promise.resolve()"])("a straggler that maps with %s gets none", async (map) => {
    const mapper = `export { hook as setup } from "./hooks.js"; export const map = ${map};`;
    const bench = new Bench(hookedJob("map: {}", { "mapper.ts": mapper })).script("m-00000", "await sleep(4200)");
    await run(bench.options({ concurrency: 2 }));
    expect(bench.attemptsOf("m-00000")).toBe(1);
  });

  test("float sums are the same on any number of processes, with or without a retry", async () => {
    const floats = makeJob({
      "job.ts": jobSource(`input: from.text(), shuffle: { key: z.int(), value: z.number(), combine: true },
        output: to.text({ key: z.int(), value: z.number() })`),
      "mapper.ts": `export const map = (offset, _, ctx) => {
        if (process.env.FRAGILE && ctx.task.index === 2 && ctx.task.attempt === 1) process.exit(1);
        ctx.emit(offset % 3, 1e9 / (offset + 1) ** 3);
      };`,
      "combiner.ts": "export const combine = (_, values) => [...values].reduce((a, b) => a + b);",
      "reducer.ts": "export const reduce = (key, values, ctx) => ctx.emit(key, [...values].reduce((a, b) => a + b));",
    });
    const options = { files: { a: "x\n".repeat(5000) }, splitSize: 1000 };
    const alone = await runJob(floats, { ...options, concurrency: 1 });
    vi.stubEnv("FRAGILE", "1");
    const together = await runJob(floats, { ...options, concurrency: 3 }).finally(vi.unstubAllEnvs);
    expect([together.files, together.summary.counters]).toEqual([alone.files, alone.summary.counters]);
  });

  test("a counter of fractions has the same sum in whatever order the tasks finish", async () => {
    const bench = new Bench(hookedJob(`counters: ["mass"]`))
      .script("m-00000", "await hold(); ctx.count('mass', 0.1)")
      .script("m-00001", "ctx.count('mass', 0.2)")
      .script("m-00002", "ctx.count('mass', 0.3)");
    const running = run(bench.options({ runId: "a", concurrency: 2 }));
    await bench.untilStarted("m-00002");
    await until(async () => (await status("a", bench.options())).stages[0].done === 2);
    bench.release();
    expect((await running).counters.mass).toBe(0.1 + 0.2 + 0.3);
  });

  test("maxTasks limits a stage, reducers wait for every map, and one process serves task after task", async () => {
    const bench = new Bench(hookedJob("map: { maxTasks: 1 }"));
    const { runId } = await run(bench.options({ concurrency: 3 }));
    const { attempts } = await status(runId, bench.options());
    for (const [position, { endedAt }] of attempts.slice(0, 3).entries()) {
      for (const later of attempts.slice(position + 1))
        expect(later.startedAt).toBeGreaterThanOrEqual(endedAt as number);
    }
    expect(
      new Set(
        bench
          .started()
          .slice(0, 3)
          .map(({ pid }) => pid),
      ).size,
    ).toBe(1);
  });
});

describe("a lost map output", () => {
  const damages = {
    deleted: (path: string) => rmSync(path),
    "cut short": (path: string) => truncateSync(path, 5),
    garbled: (path: string) =>
      writeFileSync(
        path,
        readFileSync(path).map((byte) => byte ^ 1),
      ),
  };

  test.each(Object.keys(damages))("is made again when it is %s after one reducer has finished", async (damage) => {
    const mapper = `export { hook as setup } from "./hooks.js";
      export const map = (_, line, ctx) => { for (const word of line.split(" ")) for (let n = 0; n < 50; n++) ctx.emit(String(Math.random()), 1); };`;
    const bench = new Bench(hookedJob("", { "mapper.ts": mapper }));
    await interruptAt(bench, "r-00001");
    damages[damage](mapOutputOf(bench, "m-00001"));
    const { counters } = await resume("a", bench.options());
    expect([
      linesOf(readOutput(bench.output)).length,
      counters.MAP_OUTPUT_RECORDS,
      counters.REDUCE_INPUT_RECORDS,
    ]).toEqual([450, 450, 450]);
    expect(["m-00000", "m-00001", "r-00000"].map((task) => bench.attemptsOf(task))).toEqual([1, 2, 2]);
  });

  test("fails the run after it has been made again three times", async () => {
    const bench = new Bench(job);
    const data = JSON.stringify(join(bench.workDir, "runs/a/data"));
    const wipe = `const fs = process.getBuiltinModule("fs"); for (const name of fs.readdirSync(${data})) if (name.startsWith("m-00000")) fs.rmSync(${data} + "/" + name);`;
    await expect(run(bench.script("r-00000", wipe).options({ runId: "a", concurrency: 1 }))).rejects.toThrow(
      /m-00000 was run again 3 times.*millrace resume a/s,
    );
    expect(bench.attemptsOf("m-00000")).toBe(4);
  });
});

describe("resume", () => {
  test.each([
    ["SIGINT", 130],
    ["SIGKILL", null],
  ] as const)("after %s repeats no finished task, and no process is left behind", async (signal, exit) => {
    const bench = new Bench(job).script("r-00001", "for (;;);");
    const { child, ended } = bench.start(bench.args("--run-id", "a", "--concurrency", "1"));
    const spinning = await bench.untilStarted("r-00001");
    child.kill(signal);
    expect((await ended).status).toBe(exit);
    await until(() => !isAlive(spinning));
    expect(readdirSync(bench.output).filter((name) => !name.startsWith("."))).toEqual([]);
    expect((await status("a", bench.options())).state).toBe("interrupted");
    const { stdout } = await bench.script("r-00001", "").command(["resume", "a", "--json"]);
    expectUndisturbed(bench, JSON.parse(stdout));
    expect(
      bench
        .started()
        .map(({ task }) => task)
        .join(" "),
    ).toBe("m-00000 m-00001 m-00002 r-00000 r-00001 r-00001");
  });

  test("after failures in the job's code, which leave no output folder, repeats no finished task", async () => {
    const bench = new Bench(job).script("r-00001", "throw new Error('down')");
    const options = bench.options({ runId: "a", concurrency: 1 });
    for (const attempt of [() => run(options), () => resume("a", options)]) {
      await expect(attempt()).rejects.toThrow(/down/);
      expect(existsSync(bench.output)).toBe(false);
    }
    bench.script("r-00001", "");
    expectUndisturbed(bench, await resume("a", options));
    expect(["m-00000", "r-00000", "r-00001"].map((task) => bench.attemptsOf(task))).toEqual([1, 1, 3]);
  });

  test("uses the stored code, whatever the job's folder holds now", async () => {
    const bench = new Bench(hookedJob());
    await interruptAt(bench, "m-00001");
    writeFileSync(join(bench.job, "mapper.ts"), `export const map = () => { throw new Error("edited"); };`);
    expectUndisturbed(bench, await resume("a", bench.options()));
  });

  test("refuses an input that has changed", async () => {
    const bench = new Bench(job);
    await interruptAt(bench, "m-00001");
    writeFileSync(join(bench.folder, "in/c.txt"), "other words here\n");
    await expect(resume("a", bench.options())).rejects.toThrow(/c\.txt has changed/);
  });

  test("refuses a bundle that does not match its hash", async () => {
    const bench = new Bench(job);
    await interruptAt(bench, "m-00001");
    const bundle = join(bench.workDir, "runs/a/bundle.mjs");
    writeFileSync(bundle, `${readFileSync(bundle)}\n// edited`);
    await expect(resume("a", bench.options())).rejects.toThrow(/does not match its hash/);
  });

  test("runs a task again if a power cut has torn its staged part", async () => {
    const bench = new Bench(job);
    await interruptAt(bench, "r-00001");
    const staging = join(bench.output, readdirSync(bench.output)[0]);
    truncateSync(join(staging, readdirSync(staging).find((name) => name.startsWith("r-00000")) as string), 1);
    expectUndisturbed(bench, await resume("a", bench.options()));
  });

  test("runs a task again if a power cut has torn its manifest", async () => {
    const bench = new Bench(job);
    await interruptAt(bench, "m-00002");
    truncateSync(join(bench.workDir, "runs/a/tasks/m-00000.plan.0.won"), 0);
    expectUndisturbed(bench, await resume("a", bench.options()));
  });

  test("works after the output folder has been removed, and after a failure that has been mended", async () => {
    const bench = new Bench(job);
    await interruptAt(bench, "r-00001");
    rmSync(bench.output, { recursive: true });
    await expect(resume("a", bench.script("r-00001", "throw new Error('down')").options())).rejects.toThrow(/down/);
    expectUndisturbed(bench, await resume("a", bench.script("r-00001", "").options()));
    expect(bench.attemptsOf("m-00000")).toBe(1);
  });

  test("keeps the time zone and locale that the run was submitted with", async () => {
    const bench = new Bench(job).script("m-00000", "throw new Error('not yet')");
    await bench.command(bench.args("--run-id", "a"), { env: { TZ: "Asia/Tokyo", LC_ALL: "de_DE.UTF-8" } });
    bench.script("m-00000", "console.log(new Date(0).getHours(), (1234.5).toLocaleString())");
    await bench.command(["resume", "a"], { env: { TZ: "UTC", LC_ALL: "en_US.UTF-8" } });
    expect(await logs("a", bench.options())).toContainEqual({ task: "m-00000", attempt: 2, text: "9 1.234,5\n" });
  });

  test("does not announce the earlier failure as if it had happened again", async () => {
    const bench = new Bench(job).script("m-00000", "throw new Error('not yet')");
    await expect(run(bench.options({ runId: "a" }))).rejects.toThrow(/not yet/);
    const resumed = await bench.script("m-00000", "").command(["resume", "a"]);
    expect(resumed).toMatchObject({ status: 0, stderr: expect.not.stringContaining("not yet") });
  });

  test("refuses a run that is still running, and a run id is never used twice", async () => {
    const bench = new Bench(job).script("m-00000", "await hold()");
    const running = run(bench.options({ runId: "a" }));
    await bench.untilStarted("m-00000");
    await expect(resume("a", bench.options())).rejects.toThrow(/still running/);
    bench.release();
    await running;
    await expect(run(bench.options({ runId: "a", output: makeFolder() }))).rejects.toThrow(/already exists/);
    expect((await resume("a", bench.options())).state).toBe("succeeded");
  });
});

test("where there is no shell to guard it, a spinning process is killed by its own watchdog when its parent dies", async () => {
  const flags = ["--import", join(packageRoot, "dist/runtime/pool/watchdog.js")];
  const spin = JSON.stringify([
    ...flags,
    join(makeFolder({ "spin.mjs": "console.log(process.pid); for (;;);" }), "spin.mjs"),
  ]);
  const parent = spawn(process.execPath, [
    "-e",
    `child_process.spawn(process.execPath, ${spin}, { stdio: "inherit" })`,
  ]);
  const pid = Number((await once(parent.stdout, "data"))[0]);
  onTestFinished(() => void (isAlive(pid) && process.kill(pid, "SIGKILL")));
  expect(isAlive(pid)).toBe(true);
  parent.kill("SIGKILL");
  await until(() => !isAlive(pid));
});
