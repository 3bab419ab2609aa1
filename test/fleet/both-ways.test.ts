/** One suite for both ways to run. Every test goes through the command, which is told nothing but where Redis is. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { eventually, isAlive, TestFleet } from "../support/fleet.js";
import { GatedJob } from "../support/gated-job.js";
import { makeFolder } from "../support/project.js";
import { lacksRedis } from "../support/redis.js";
import { readOutput } from "../support/run.js";

const GOLDEN = join(packageRoot, "test/hadoop/golden/jobs");

const WAYS = [
  { way: "locally", options: { redis: "" }, flags: ["--concurrency", "2"], skip: false },
  { way: "on two workers", options: { workers: 2 }, flags: [], skip: lacksRedis("the shared suite, on a fleet") },
];

for (const { way, options, flags, skip } of WAYS) {
  describe.skipIf(skip)(way, () => {
    let fleet: TestFleet;
    beforeAll(async () => {
      fleet = await TestFleet.start(options);
    });
    afterAll(() => fleet.stop());

    const start = (job: GatedJob, ...more: string[]) => fleet.spawn(job.args(...flags, ...more));

    test("word count gives Hadoop's part files byte for byte, and its counters", async () => {
      const output = join(fleet.folder, "counts");
      const places = ["--input", join(GOLDEN, "inputs/words"), "--output", output];
      const job = join(packageRoot, "jobs/word-count");
      const summary = await fleet.json("run", job, ...places, "--reducers", "3", "--split-size", "300");

      expect(readOutput(output, "latin1")).toEqual(readOutput(join(GOLDEN, "word-count/output"), "latin1"));
      expect(readdirSync(output).sort()).toEqual(readdirSync(join(GOLDEN, "word-count/output")).sort());
      expect(summary).toMatchObject({ state: "succeeded", fleet: "workers" in options });
      const { TaskCounter } = JSON.parse(readFileSync(join(GOLDEN, "word-count/counters.json"), "utf8"));
      for (const name of ["MAP_INPUT_RECORDS", "MAP_OUTPUT_RECORDS", "REDUCE_INPUT_GROUPS", "REDUCE_OUTPUT_RECORDS"]) {
        expect(summary.counters[name], name).toBe(TaskCounter[name]);
      }
    });

    test("--cache maps only a new file, and reuses all of a run with none", async () => {
      const input = makeFolder({ a: "the mill\n", b: "the race\n" });
      const output = join(fleet.folder, "cached");
      const reused = async (): Promise<number[]> => {
        const places = ["--input", input, "--output", output, "--overwrite"];
        const { stages } = await fleet.json("run", join(packageRoot, "jobs/word-count"), ...places, "--cache");
        return stages.map(({ reuse }) => reuse.tasks);
      };
      await reused();
      writeFileSync(join(input, "0"), "the end\n");
      expect([await reused(), await reused()]).toEqual([
        [2, 0],
        [3, 1],
      ]);
      expect(readOutput(output)).toEqual({ "part-r-00000": "end\t1\nmill\t1\nrace\t1\nthe\t3\n" });
    });

    test("each task runs once, reducers only after every map, and what tasks print is kept by task", async () => {
      const job = new GatedJob(fleet.folder);
      const { counters, runId } = await fleet.json(...job.args(...flags));

      expect(job.writtenLines()).toEqual(job.lines);
      expect(counters.words).toBe(120);
      expect(job.starts().map(({ task }) => task[0])).toEqual([..."mmmmrr"]);
      expect(await fleet.json("logs", runId)).toContainEqual(
        expect.objectContaining({ task: "r-00001", text: expect.stringContaining("started r-00001") }),
      );
      expect(readdirSync(join(fleet.workDir, "runs"))).not.toContain(runId);
    });

    test("an error in the job shows its line, is not retried, stops the other tasks and leaves no output", async () => {
      const job = new GatedJob(fleet.folder);
      job.mark("hold", "m-00000");
      job.mark("throw", "m-00001");
      const { status, stderr } = await start(job).ended;

      expect(status).toBe(1);
      expect(stderr).toMatch(/told to throw[\s\S]*gate\.ts:10/);
      expect(job.starts("m-00001")).toHaveLength(1);
      expect(existsSync(job.output)).toBe(false);
      await eventually(() => job.starts("m-00000").every(({ pid }) => !isAlive(pid)));
    });

    test("a task whose process is killed runs again, and counts once", async () => {
      const job = new GatedJob(fleet.folder);
      const release = job.mark("hold", "m-00002");
      const running = start(job, "--json");
      process.kill((await eventually(() => job.starts("m-00002")[0])).pid, "SIGKILL");
      release();

      expect(JSON.parse((await running.ended).stdout).counters.words).toBe(120);
      expect(job.writtenLines()).toEqual(job.lines);
      expect(job.starts("m-00002")).toHaveLength(2);
    });

    test.each([
      ["spin", { timeout: 300, attempts: 2 }, [], "timed out"],
      ["leak", {}, ["--task-memory", "32MB"], "--task-memory"],
    ] as const)("a task that will only %s fails its run with advice", async (mark, stage, more, advice) => {
      const job = new GatedJob(fleet.folder, { maps: 1, stage });
      job.mark(mark, "m-00000");
      const { status, stderr } = await start(job, ...more).ended;

      expect(status).toBe(1);
      expect(stderr).toContain(advice);
      expect(fleet.workers.every((worker) => worker.running)).toBe(true);
    });

    test("after Ctrl-C, resume uses the stored job and repeats no finished task", async () => {
      const job = new GatedJob(fleet.folder, { stage: { attempts: 7 } });
      const release = job.mark("hold", "r");
      const running = start(job, "--run-id", "interrupted");
      const { pid } = await eventually(() => job.starts("r")[0]);
      running.signalGroup("SIGINT");
      expect((await running.ended).status).toBe(130);
      await eventually(() => !isAlive(pid));
      expect((await fleet.json("status", "interrupted")).state).toBe("interrupted");

      release();
      writeFileSync(join(job.folder, "reducer.ts"), "export const reduce = () => {};");
      expect((await fleet.json("resume", "interrupted")).counters.words).toBe(120);
      expect(job.writtenLines()).toEqual(job.lines);
      expect(job.starts("m")).toHaveLength(4);
    });

    test("cancel stops the tasks and the command, and leaves nothing", async () => {
      const job = new GatedJob(fleet.folder);
      job.mark("spin", "m");
      const running = start(job, "--run-id", "cancelled");
      await eventually(() => job.starts().length === 2);
      expect((await fleet.json("cancel", "cancelled")).state).toBe("cancelled");

      expect(await running.ended).toMatchObject({ status: 1, stderr: expect.stringContaining("was cancelled") });
      await eventually(() => job.starts().every(({ pid }) => !isAlive(pid)));
      expect(existsSync(job.output)).toBe(false);
      expect(readdirSync(join(fleet.workDir, "runs"))).not.toContain("cancelled");
    });

    test("a damaged map output is made again", async () => {
      const job = new GatedJob(fleet.folder);
      const release = job.mark("hold", "m-00003");
      const running = start(job, "--run-id", "damaged");
      await eventually(() => existsSync(join(fleet.workDir, "runs/damaged/tasks/m-00000.plan.0.won")));
      const data = join(fleet.workDir, "runs/damaged/data");
      const file = join(data, readdirSync(data).find((name) => name.startsWith("m-00000")) as string);
      writeFileSync(file, readFileSync(file).subarray(1));
      release();

      expect((await running.ended).status).toBe(0);
      expect(job.writtenLines()).toEqual(job.lines);
      expect(job.starts("m")).toHaveLength(5);
    });

    test("a straggler is overtaken by a copy, and then stopped", async () => {
      const job = new GatedJob(fleet.folder, { maps: 6, stage: { speculate: true } });
      const release = job.mark("hold", "m-00001");
      const running = start(job, "--json");
      const { pid } = await eventually(() => job.starts("m-00001")[0]);
      process.kill(pid, "SIGSTOP");
      release();

      expect(JSON.parse((await running.ended).stdout).counters.words).toBe(180);
      expect(job.writtenLines()).toEqual(job.lines);
      await eventually(() => !isAlive(pid));
    });
  });
}
