/** Who gets which task: workers that come, go or decline, runs that share them, and splits that have hosts. */
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { eventually } from "../support/fleet.js";
import { jobSource, makeFolder, makeJob } from "../support/project.js";
import { lacksRedis } from "../support/redis.js";
import { linesOf, readOutput } from "../support/run.js";
import { expectUndisturbed, gatedJob, hasNamespaces, hiding, startFleet } from "./setting.js";

const skipped = lacksRedis("the tests of sharing a fleet");

function otherVersion(): string {
  const manifest = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const root = makeFolder({ "package.json": JSON.stringify({ ...manifest, version: "0.0.1" }) });
  cpSync(join(packageRoot, "dist"), join(root, "dist"), { recursive: true });
  symlinkSync(join(packageRoot, "node_modules"), join(root, "node_modules"));
  return root;
}

describe.skipIf(skipped)("workers that come and go", () => {
  test("with no workers a run says how to start one, and goes on as they join", async () => {
    const fleet = await startFleet({});
    const job = gatedJob(fleet);
    const release = job.mark("hold", "m");
    const running = fleet.spawn(job.args("--json"));
    await eventually(() => running.stderr.includes(`millrace worker --redis ${fleet.url}`));
    for (const count of [1, 2, 3]) await Promise.all([fleet.addWorker(), job.started("m", count)]);
    release();

    await expectUndisturbed(job, running);
  });

  test("SIGTERM lets running tasks finish, and another coordinator adopts them", async () => {
    const fleet = await startFleet({ workers: 1, slots: 3, env: { MILLRACE_GRACE: "1h" } });
    const [leaving] = fleet.workers;
    const job = gatedJob(fleet);
    const release = job.mark("hold", leaving.pid);
    const running = fleet.spawn(job.args("--json"));
    await job.started("m", 3);
    leaving.signalGroup("SIGTERM");
    await leaving.logged("stepped down");
    await fleet.addWorker();
    await eventually(() => fleet.workers[1].logs("task done")[0]);
    release();

    expect((await leaving.ended).status).toBe(0);
    await expectUndisturbed(job, running);
    expect(job.starts()).toHaveLength(6);
  });

  test("a task that outlasts the grace period is handed back at once, and spends no attempt", async () => {
    const fleet = await startFleet({ lease: "1h" });
    const leaving = await fleet.addWorker(["--grace", "100ms"]);
    const job = gatedJob(fleet, { stage: { attempts: 1 } });
    job.mark("spin", leaving.pid);
    const running = fleet.spawn(job.args("--json"));
    await job.started();
    leaving.signal("SIGTERM");
    expect((await leaving.ended).status).toBe(0);
    await fleet.addWorker();

    await expectUndisturbed(job, running);
  });
});

describe.skipIf(skipped)("workers that cannot serve a run", () => {
  test("another version is named, and is harmless beside a worker that fits", async () => {
    const fleet = await startFleet({});
    const old = await fleet.addWorker(["--concurrency", "4"], { root: otherVersion() });
    const job = gatedJob(fleet, { stage: { attempts: 1 } });
    const { status, stderr } = await fleet.spawn(job.args("--run-id", "refused")).ended;
    expect(status).toBe(1);
    expect(stderr).toMatch(/No worker can take this run.\nWorker .*0\.0\.1.*Use one version/);
    expect(existsSync(job.output)).toBe(false);

    await fleet.addWorker();
    await expectUndisturbed(job, fleet.spawn(["resume", "refused", "--json"]));
    expect(job.starts().map(({ worker }) => worker)).not.toContain(old.pid);
  });

  test("the queued tasks of a run that was left behind by an upgrade hold up no other run", async () => {
    const fleet = await startFleet({});
    const old = { root: otherVersion() };
    const leaving = await fleet.addWorker(["--grace", "1ms"], old);
    const stranded = gatedJob(fleet, { stage: { attempts: 5 } });
    stranded.mark("hold", "m");
    expect((await fleet.spawn(stranded.args("--detach"), old).ended).status).toBe(0);
    await stranded.started();
    leaving.signal("SIGTERM");
    await leaving.ended;
    await fleet.addWorker();

    const job = gatedJob(fleet);
    await expectUndisturbed(job, fleet.spawn(job.args("--json")));
  });

  test.skipIf(!hasNamespaces)("a work directory or an output that workers cannot see is named", async () => {
    const fleet = await startFleet({});
    const job = gatedJob(fleet);
    await Promise.all([fleet.addWorker([], hiding(fleet.workDir)), fleet.addWorker([], hiding(dirname(job.output)))]);
    const { status, stderr } = await fleet.spawn(job.args()).ended;
    expect(status).toBe(1);
    expect(stderr).toContain(`cannot see the run in the work directory ${fleet.workDir}. Mount it`);
    expect(stderr).toContain(`cannot see the output folder ${job.output}. Mount it`);

    await fleet.addWorker();
    await expectUndisturbed(job, fleet.spawn(job.args("--json")));
  });
});

describe.skipIf(skipped)("sharing", () => {
  test("a tiny run does not wait for a huge one, which keeps only twice the slots in the queue", async () => {
    const fleet = await startFleet({ workers: 2 });
    const huge = gatedJob(fleet, { maps: 2000, pause: 100 });
    await fleet.json(...huge.args("--detach"));
    await huge.started("m", 2);
    expect(await fleet.redis.call("LLEN", "{millrace}:tasks:wait")).toBeLessThanOrEqual(4);
    const tiny = gatedJob(fleet);

    await expectUndisturbed(tiny, fleet.spawn(tiny.args("--json")));
    expect(huge.starts().length).toBeLessThan(2000);
  });

  test("maxTasks holds over the whole fleet", async () => {
    const fleet = await startFleet({ workers: 2, slots: 2 });
    const job = gatedJob(fleet, { pause: 50, stage: { maxTasks: 1 } });
    const { runId } = await fleet.json(...job.args());

    const { attempts } = await fleet.json("status", runId);
    attempts.sort((a, b) => a.startedAt - b.startedAt);
    expect(attempts).toHaveLength(6);
    for (let next = 1; next < 6; next++)
      expect(attempts[next].startedAt).toBeGreaterThanOrEqual(attempts[next - 1].endedAt);
  });

  test("a worker with --host takes its own splits first, and then the others", async () => {
    const format = `import { sourceOfPairs } from "millrace/formats";
      const hosts = ["far", "near", "far", "near", "far", "far"];
      const format = {
        plan: async () => hosts.map((host, start) => ({ path: host, start, length: 1, hosts: [host] })),
        open: async (split, _options, ctx) => sourceOfPairs([[split.start, split.path]], ctx),
      };`;
    const job = makeJob({
      "job.ts": jobSource("input: from.custom({ format, key: z.int(), value: z.string() }), output: to.text()", format),
      "mapper.ts": "export const map = (_index, host, ctx) => ctx.emit(null, Date.now() + ' ' + host);",
    });
    const fleet = await startFleet({});
    await fleet.addWorker(["--host", "near"]);
    const output = join(fleet.folder, "output");
    writeFileSync(join(fleet.folder, "unused"), "");
    const { counters } = await fleet.json("run", job, "--input", "unused", "--output", output);

    const order = linesOf(readOutput(output))
      .sort()
      .map((line) => line.split(" ")[1]);
    expect(order).toHaveLength(6);
    expect(order[0]).toBe("near");
    expect(counters.DATA_LOCAL_MAPS).toBe(2);
  });
});
