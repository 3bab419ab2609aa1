import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startDashboard } from "../../runtime/ui/dashboard.js";
import { TestFleet } from "../support/fleet.js";
import { GatedJob } from "../support/gated-job.js";
import { makeFolder, makeJob, writeFiles } from "../support/project.js";
import { lacksRedis } from "../support/redis.js";
import { type Ran, runJob, startMillrace, until } from "../support/run.js";
import { ask, copyEndedRun, FIRST_STEP, INPUT, JOB, MARKUP, PIPELINE, THROWING_LINE, throwing } from "./support.js";

const job = makeJob(JOB);
let good: Ran;

beforeAll(async () => {
  good = await runJob(job, { files: INPUT, runId: "good", reducers: 2, maxBadRecords: 1 });
});

async function dashboardOn(workDir: string | undefined, redis: string | false = false) {
  const { url, close } = await startDashboard({ host: "127.0.0.1", port: 0, workDir, redis });
  onTestFinished(close);
  return {
    url,
    get: async (path: string) => (await ask(url, `/api/${path}`)).json,
    cancel: (key: string) => ask(url, `/api/runs/${key}/cancel`, { "x-millrace": "1" }, "POST"),
  };
}

test("a finished run shows its attempts, partitions, hot keys, counters, logs and rejected records", async () => {
  const { get, cancel } = await dashboardOn(good.summary.workDir);
  const run = await get("runs/good");
  expect(run).toMatchObject({ state: "succeeded", counters: { lines: 33, BAD_RECORDS: 1 } });
  expect(run.attempts.map(({ task }) => task).sort()).toEqual(["m-00000", "m-00001", "r-00000", "r-00001"]);
  expect(run.partitions[0].records + run.partitions[1].records).toBe(33);
  expect(run.hotKeys[0]).toEqual({ key: expect.stringContaining(MARKUP.key), records: 30 });
  expect((await get("runs/good/logs")).items.map(({ text }) => text).sort()).toEqual([`${MARKUP.log}\n`, "second\n"]);
  expect((await get("runs/good/logs?task=m-00001")).items).toMatchObject([{ task: "m-00001", attempt: 1 }]);
  expect((await get("runs/good/rejected")).records).toEqual([
    {
      origin: expect.stringMatching(/b\.txt, line 2, offset 6$/),
      reason: `not wanted: ${MARKUP.record}`,
      raw: `reject ${MARKUP.record}`,
    },
  ]);
  expect(await cancel("good")).toMatchObject({ status: 409, json: { error: expect.stringContaining("succeeded") } });
});

test("a failure quotes the line that threw, as it was when the run started", async () => {
  const [workDir, edited] = [makeFolder(), makeJob(JOB)];
  await expect(runJob(edited, { files: throwing("no good"), workDir, runId: "bad" })).rejects.toThrow("no good");
  writeFiles(edited, { "mapper.ts": "// edited\n".repeat(9) });
  const { failure, failures } = await (await dashboardOn(workDir)).get("runs/bad");
  expect(failure.source).toMatchObject({ line: 4, firstLine: 2 });
  expect(failure.source.lines[2]).toBe(THROWING_LINE);
  expect(failures[0].source).toEqual(failure.source);
});

test("no file is read because a request or a record names it", async () => {
  const workDir = join(makeFolder({ "private.txt": "not for showing\n" }), "work");
  const files = throwing(`oops\n    at map (${join(workDir, "../private.txt")}:1:1)`);
  await expect(runJob(job, { files, workDir, runId: "bad" })).rejects.toThrow("oops");
  copyEndedRun(good.summary, workDir, [{ runId: "../../outside" }]);
  const { url } = await dashboardOn(workDir);
  const detail = await ask(url, "/api/runs/bad");
  expect([detail.json.state, detail.body.includes("not for showing")]).toEqual(["failed", false]);
  for (const path of [
    "/api/runs/..%2F..%2Foutside",
    "/api/runs/..%2F..%2Foutside/logs",
    "/../api.js",
    "/..%2Fapi.js",
  ]) {
    expect((await ask(url, path)).status).toBe(404);
  }
  expect((await ask(url, "/api/runs/bad/logs?task=../../../../private.txt")).json.items).toEqual([]);
});

test("rejected records are limited in number and length, and never another run's", async () => {
  const [workDir, output] = [makeFolder(), join(makeFolder(), "out")];
  const { get } = await dashboardOn(workDir);
  const reject = (runId: string, first: string) => {
    const files = { "a.txt": `reject ${first}\n${"reject more\n".repeat(149)}` };
    return runJob(job, { files, workDir, output, runId, maxBadRecords: 150, overwrite: true });
  };
  await reject("first", "x".repeat(10_000));
  const { records, total } = await get("runs/first/rejected");
  expect([total, records.length, records[0].raw.length]).toEqual([150, 100, 2001]);

  await reject("second", "other");
  expect(await get("runs/first/rejected")).toMatchObject({
    records: [],
    unavailable: expect.stringMatching("replaced"),
  });
  expect((await get("runs/second/rejected")).records[0].raw).toBe("reject other");
  rmSync(output, { recursive: true });
  expect((await get("runs/second/rejected")).unavailable).toMatch("removed");
});

test("a pipeline lists its latest steps, and each step has its own figures", async () => {
  const { summary } = await runJob(PIPELINE, { files: INPUT, runId: "chain", maxBadRecords: 1 });
  const { get } = await dashboardOn(summary.workDir);
  const [row] = (await get("runs?search=copy-1")).items;
  expect([row.key, row.stepCount, row.steps[0].name, row.steps.length]).toEqual(["chain", 7, "copy-2", 5]);

  const first = await get(`runs/chain?${new URLSearchParams({ step: FIRST_STEP })}`);
  expect(first).toMatchObject({ job: "test", counters: { lines: 33 }, stages: [{ done: 2 }, { name: "reduce" }] });
  expect(first.hotKeys[0].records).toBe(30);
  expect(first.attempts).toHaveLength(2 + first.stages[1].tasks);
  expect((await get(`runs/chain/logs?task=${first.step.prefix}`)).total).toBe(2);
  expect((await get("runs/chain?step=copy-1")).counters.lines).toBeUndefined();
  expect(await get("runs/chain?step=other")).toEqual({ error: "The run has no such step." });
  expect((await get("runs/chain/rejected")).records).toMatchObject([{ raw: `reject ${MARKUP.record}` }]);
});

test("1,000 runs are paged, searched and filtered, newest first", async () => {
  const workDir = makeFolder();
  const runs = Array.from({ length: 1000 }, (_, index) => ({
    runId: `run-${index}`,
    submittedAt: index,
    state: index % 10 === 0 ? "cancelled" : "succeeded",
  }));
  copyEndedRun(good.summary, workDir, runs);
  const { get } = await dashboardOn(workDir);
  const keys = (rows) => rows.map(({ key }) => key);

  const list = await get("runs");
  expect([list.items.length, list.counts]).toEqual([50, { all: 1000, active: 0, succeeded: 900, stopped: 100 }]);
  expect(list.items[0].key).toBe("run-999");
  expect((await get("runs?page=2")).items[0].key).toBe("run-949");
  expect([(await get("runs?page=99")).offset, (await get("runs?page=x")).offset]).toEqual([950, 0]);
  expect(keys((await get("runs?search=RUN-99&state=stopped")).items)).toEqual(["run-990"]);
});

test("a run that is removed, replaced or unreadable is shown as it now is, and hides no other", async () => {
  const workDir = makeFolder();
  copyEndedRun(good.summary, workDir, [{ runId: "kept" }, { runId: "removed" }]);
  const { get } = await dashboardOn(workDir);
  expect((await get("runs")).total).toBe(2);
  rmSync(join(workDir, "ended/removed.json"));
  copyEndedRun(good.summary, workDir, [{ runId: "kept", job: "another job" }]);
  writeFiles(workDir, { "ended/future.json": '{"format":999}' });
  expect(await get("runs")).toMatchObject({
    items: [{ job: "another job" }],
    problems: [expect.stringMatching("999")],
  });
});

test("a local run shows its progress and logs as it goes, and can be cancelled", async () => {
  const workDir = makeFolder();
  const gated = new GatedJob(makeFolder(), { maps: 25 });
  gated.mark("hold", "m-00024");
  const { ended } = startMillrace(gated.args("--work-dir", workDir, "--run-id", "live", "--concurrency", "1"));
  const { get, cancel } = await dashboardOn(workDir);
  await gated.started("m-00024");
  const run = await until(async () => {
    const seen = await get("runs/live");
    return seen.attempts.some(({ task }) => task === "m-00024") && seen;
  });
  expect(run).toMatchObject({ state: "running", stages: [{ running: 1, tasks: 25 }, { done: 0 }] });
  await until(async () => (await get("runs/live/logs")).total === gated.starts().length);
  expect((await get("runs/live/logs?task=24")).items[0].text).toMatch("started m-00024");

  expect((await cancel("live")).json).toEqual({ state: "cancelled" });
  expect((await ended).stderr).toMatch("cancelled");
  expect([(await get("runs")).items[0].state, existsSync(gated.output)]).toEqual(["cancelled", false]);
});

describe.skipIf(lacksRedis("the dashboard's fleet tests"))("with a fleet", () => {
  test("Redis alone leads to its runs and workers, and runs stay in sight while it is down", async () => {
    const fleet = await TestFleet.start();
    onTestFinished(() => fleet.stop());
    const gated = new GatedJob(fleet.folder);
    gated.mark("hold", "m");
    await fleet.json(...gated.args("--detach", "--run-id", "far"));
    const { get, cancel } = await dashboardOn(undefined, fleet.url);
    const { key } = await until(async () => (await get("runs?search=far")).items[0]);
    // A page does not wait for a slow Redis, so the note may take another look.
    await until(async () => (await get(`runs/${key}`)).notes[0]?.includes("No workers"));
    expect((await get(`runs/${key}`)).state).toBe("waiting");

    const worker = await fleet.addWorker();
    const busy = await until(async () => (await get("workers")).workers.find(({ busy }) => busy === 1));
    expect(busy).toMatchObject({ pid: worker.pid, slots: 1 });
    expect((await cancel(key)).json).toEqual({ state: "cancelled" });

    await fleet.redis.stop();
    await until(async () => (await get("workers")).problem);
    expect(await get("runs?search=far")).toMatchObject({
      items: [{ state: "cancelled" }],
      problems: [expect.stringMatching("Redis")],
    });
  });
});
