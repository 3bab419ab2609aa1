/** Runs whose work directory is gone, for every worker or only for some. */
import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { eventually, type TestFleet } from "../support/fleet.js";
import { lacksRedis } from "../support/redis.js";
import { expectUndisturbed, gatedJob, hasNamespaces, hiding, startFleet } from "./setting.js";

const registered = (fleet: TestFleet) => fleet.redis.call("HLEN", "{millrace}:registry");
const keysLike = async (fleet: TestFleet, pattern: string) => (await fleet.redis.call("KEYS", pattern)) as string[];
/** Of the jobs in both queues. */
const jobKeys = (fleet: TestFleet) => keysLike(fleet, "{millrace}:*s:r????????????????*");
const commandsOf = async (fleet: TestFleet) =>
  Number(/total_commands_processed:(\d+)/.exec(String(await fleet.redis.call("INFO", "stats")))?.[1]);

describe.skipIf(lacksRedis("the tests of removed runs"))("a run whose work directory is removed", () => {
  test("leaves the queues and the backlog, and is cleared by cancel, by clean or by time", async () => {
    const fleet = await startFleet({ lease: "5s" });
    const { port } = await (await fleet.addWorker(["--http-port", "0"])).logged("ready");
    const gauges = async () =>
      (await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()).match(
        /(?<=^millrace_fleet_)\w*(runs|tasks) \d+/gm,
      );
    for (const id of ["a", "b", "c"]) {
      const job = gatedJob(fleet);
      job.mark("hold", "m");
      await fleet.json(...job.args("--detach", "--run-id", id));
    }
    await eventually(async () => (await jobKeys(fleet)).length > 6);
    renameSync(fleet.workDir, join(fleet.folder, "bin"));

    await expect.poll(gauges, { timeout: 60_000 }).toEqual(["runs 0", "declined_runs 3", "backlog_tasks 0"]);
    await eventually(async () => (await jobKeys(fleet)).length === 0);
    const before = await commandsOf(fleet);
    await sleep(1000);
    expect((await commandsOf(fleet)) - before).toBeLessThan(100);

    expect(await fleet.json("cancel", "a")).toMatchObject({ runId: "a", state: "cancelled" });
    expect(await registered(fleet)).toBe(2);
    const [clock] = await eventually(() => keysLike(fleet, "*:declined:*").then((keys) => keys.length > 0 && keys));
    await fleet.redis.call("INCRBY", clock, 24 * 3_600_000);
    const { run: forgotten } = await fleet.workers[0].logged("forgot a run that every worker declines");
    expect((await fleet.json("clean")).removed).toEqual([forgotten === "b" ? "c" : "b"]);
    expect(await registered(fleet)).toBe(0);
    expect(await keysLike(fleet, "*:declined:*")).toEqual([]);
  });

  test("is cleared while the fleet has no workers, and its id can be used again", async () => {
    const fleet = await startFleet({});
    await fleet.json(...gatedJob(fleet).args("--detach", "--run-id", "nightly"));
    rmSync(fleet.workDir, { recursive: true });
    const cleaning = fleet.spawn(["clean", "--json"], { env: { MILLRACE_WORK_DIR: undefined } });
    expect(JSON.parse((await cleaning.ended).stdout)).toEqual({ removed: ["nightly"], kept: [] });
    expect(await registered(fleet)).toBe(0);

    await fleet.addWorker();
    const job = gatedJob(fleet);
    await expectUndisturbed(job, fleet.spawn(job.args("--json", "--run-id", "nightly")));
  });

  test("goes on when the directory comes back", async () => {
    const fleet = await startFleet({ lease: "2s" });
    const job = gatedJob(fleet);
    const { runId } = await fleet.json(...job.args("--detach"));
    const away = join(fleet.folder, "away");
    renameSync(fleet.workDir, away);
    await (await fleet.addWorker()).logged("declined a run");
    await eventually(async () => (await jobKeys(fleet)).length === 0);
    renameSync(away, fleet.workDir);

    await fleet.workers[0].logged("run ended");
    await expectUndisturbed(job, fleet.spawn(["status", runId, "--json"]));
  });

  test.skipIf(!hasNamespaces)(
    "is not dropped by a coordinator or a command that alone has lost sight of it",
    async () => {
      const fleet = await startFleet({});
      const [mount, volume] = ["mount", "volume"].map((name) => join(fleet.folder, name));
      for (const folder of [mount, volume]) mkdirSync(folder);
      const job = gatedJob(fleet);
      const release = job.mark("hold", "m");
      // This worker reaches the work directory through a link on a mount of its own, which the test can take away.
      const losing = await fleet.addWorker([], hiding(mount));
      const link = `/proc/${losing.pid}/root${mount}/work`;
      const workDir = join(mount, "work");
      losing.signal("SIGSTOP");
      const { runId } = await fleet.json(...job.args("--detach", "--work-dir", workDir));
      renameSync(workDir, join(volume, "work"));
      for (const path of [workDir, link]) symlinkSync(join(volume, "work"), path);
      losing.signal("SIGCONT");
      await job.started();
      rmSync(link);
      await losing.logged("declined a run");
      const seeing = await fleet.addWorker();
      await seeing.logged("coordinating");

      const [cancel, clean] = await Promise.all(
        [
          ["cancel", runId],
          ["clean", "--json"],
        ].map((args) => fleet.spawn(args, hiding(mount)).ended),
      );
      expect(cancel).toMatchObject({ status: 2, stderr: expect.stringContaining("but a worker does") });
      expect(JSON.parse(clean.stdout)).toEqual({ removed: [], kept: [runId] });
      release();
      await seeing.logged("run ended");
      await expectUndisturbed(job, fleet.spawn(["status", runId, "--json"]));
    },
  );
});
