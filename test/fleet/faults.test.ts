import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventually, isAlive } from "../support/fleet.js";
import { lacksRedis } from "../support/redis.js";
import { expectUndisturbed, gatedJob, SHORT_LEASE, startFleet } from "./setting.js";

describe.skipIf(lacksRedis("the tests of faults on a fleet"))("a run equals an undisturbed one", () => {
  test.each(["m", "r"])(
    "when its coordinator's worker is killed in stage %s, with a task that spins",
    async (stage) => {
      const fleet = await startFleet({ workers: 1, lease: SHORT_LEASE });
      const job = gatedJob(fleet);
      const release = job.mark("spin", `${stage}-00001`);
      const running = fleet.spawn(job.args("--json"));
      const [{ pid }] = await job.started(`${stage}-00001`);
      fleet.workers[0].signal("SIGKILL");
      await eventually(() => !isAlive(pid));
      release();
      await fleet.addWorker();

      await expectUndisturbed(job, running);
    },
  );

  test("when a frozen worker wakes after the run has ended, and a later one has overwritten its output", async () => {
    const fleet = await startFleet({ workers: 1, lease: SHORT_LEASE });
    const [frozen] = fleet.workers;
    const job = gatedJob(fleet);
    const release = job.mark("hold", "r");
    const running = fleet.spawn(job.args("--json"));
    const [{ pid }] = await job.started("r");
    frozen.signalGroup("SIGSTOP");
    release();
    const other = await fleet.addWorker();
    await expectUndisturbed(job, running);

    const later = gatedJob(fleet, { maps: 1 });
    await fleet.json(...later.args("--output", job.output, "--overwrite"));
    const files = job.written();
    frozen.signalGroup("SIGCONT");
    await eventually(() => !isAlive(pid) && frozen.logs("stepped down").length + frozen.logs("run ended").length);
    expect(job.written()).toEqual(files);
    expect(readdirSync(join(fleet.workDir, "runs"))).toEqual([]);

    other.signalGroup("SIGKILL");
    const next = gatedJob(fleet);
    await expectUndisturbed(next, fleet.spawn(next.args("--json")));
  });

  test("when Redis is killed and comes back with its data", async () => {
    const fleet = await startFleet({ workers: 2, lease: SHORT_LEASE, redis: { persistent: true } });
    const job = gatedJob(fleet);
    const release = job.mark("hold", "m-00002");
    const running = fleet.spawn(job.args("--json"));
    await job.started("m-00002");
    await fleet.redis.kill();
    await eventually(() => running.stderr.includes("is not answering"));
    release();
    await fleet.redis.restart();

    await expectUndisturbed(job, running);
  });

  // One wipe a run: a second could fall between two coordinators, when only a resume would bring the run back.
  test.each(["m", "r"])("when Redis is wiped in stage %s, though nobody watches", async (stage) => {
    const fleet = await startFleet({ workers: 2, lease: "3s" });
    const job = gatedJob(fleet);
    const release = job.mark("hold", stage);
    const { runId } = await fleet.json(...job.args("--detach"));
    await job.started(stage);
    await fleet.redis.call("FLUSHALL");
    release();
    await eventually(() => existsSync(join(job.output, "_SUCCESS")) && !existsSync(join(fleet.workDir, "runs", runId)));

    await expectUndisturbed(job, fleet.spawn(["status", runId, "--json"]));
  });

  test("when everything dies and Redis is wiped: resume repeats no finished task", async () => {
    const fleet = await startFleet({ workers: 1 });
    const job = gatedJob(fleet);
    const release = job.mark("hold", "r-00001");
    const running = fleet.spawn(job.args("--run-id", "lost"));
    await job.started("r-00001");
    for (const child of [running, ...fleet.workers]) child.signalGroup("SIGKILL");
    await fleet.redis.restart();
    release();
    await fleet.addWorker();
    expect((await fleet.json("status", "lost")).notes[0]).toContain("millrace resume lost");

    await expectUndisturbed(job, fleet.spawn(["resume", "lost", "--json"]));
    expect(
      job
        .starts()
        .map(({ task }) => task)
        .slice(4),
    ).toEqual(["r-00000", "r-00001", "r-00001"]);
  });

  test("when its submitter is killed, and when it is resumed while it is still running", async () => {
    const fleet = await startFleet({ workers: 2 });
    const job = gatedJob(fleet);
    const releases = [job.mark("hold", "m"), job.mark("hold", "r")];
    const running = fleet.spawn(job.args("--run-id", "orphan"));
    await job.started("m");
    running.signalGroup("SIGKILL");
    releases[0]();
    await job.started("r", 2);
    const resumed = fleet.spawn(["resume", "orphan", "--json"]);
    await eventually(() => fleet.workers.flatMap((worker) => worker.logs("coordinating")).length > 1);
    releases[1]();

    await expectUndisturbed(job, resumed);
    expect(job.starts("m")).toHaveLength(4);
  });
});

describe.skipIf(lacksRedis("the tests of failures on a fleet"))("a run ends clearly", () => {
  test("a coordinator that was frozen during a cancel brings nothing back", async () => {
    const fleet = await startFleet({ workers: 1 });
    const [frozen] = fleet.workers;
    const job = gatedJob(fleet, { reducers: 1 });
    const release = job.mark("hold", "r");
    const { runId } = await fleet.json(...job.args("--detach"));
    await job.started("r");
    frozen.signalGroup("SIGSTOP");
    release();
    await fleet.json("cancel", runId);
    frozen.signalGroup("SIGCONT");

    expect(await frozen.logged("run ended")).toMatchObject({ state: "cancelled" });
    await eventually(async () => (await fleet.redis.call("EXISTS", "{millrace}:registry")) === 0);
    expect(existsSync(job.output)).toBe(false);
    expect(readdirSync(join(fleet.workDir, "runs"))).toEqual([]);
  });

  test("a task that kills every worker it meets fails its run", async () => {
    const fleet = await startFleet({});
    const job = gatedJob(fleet, { maps: 1 });
    job.mark("poison", "m");
    const running = fleet.spawn(job.args());
    while (running.running) {
      await Promise.race([fleet.spawn(["worker", "--lease", "500ms"]).ended, running.ended]);
    }

    expect((await running.ended).stderr).toMatch(/8 workers died or fell silent[\s\S]*m-00000[\s\S]*millrace resume/);
  });

  test("a bundle that was changed in the work directory is not run", async () => {
    const fleet = await startFleet({});
    const job = gatedJob(fleet);
    const running = fleet.spawn(job.args("--run-id", "changed"));
    await eventually(() => running.stderr.includes("No workers"));
    const bundle = join(fleet.workDir, "runs/changed/bundle.mjs");
    writeFileSync(bundle, readFileSync(bundle, "utf8").replace("told to throw", "something else"));
    await fleet.addWorker();

    expect(await running.ended).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("does not match its hash"),
    });
    expect(job.starts()).toEqual([]);
  });
});
