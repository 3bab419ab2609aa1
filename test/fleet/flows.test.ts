import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { outputsAgree } from "../support/random-flow.js";
import { lacksRedis } from "../support/redis.js";
import { gatedJob, SHORT_LEASE, startFleet } from "./setting.js";

describe.skipIf(lacksRedis("the tests of flows on a fleet"))("a random flow's outputs agree on two workers", () => {
  test("when one is killed in the middle of a join", async () => {
    const fleet = await startFleet({ workers: 2, lease: SHORT_LEASE });
    const job = gatedJob(fleet, { isFlow: true });
    const release = job.mark("hold", "join-00000");
    const running = fleet.spawn(job.args("--json"));
    const [{ worker }] = await job.started("join-00000");
    process.kill(worker, "SIGKILL");
    await job.started("join-00000", 2);
    release();

    const { status, stdout, stderr } = await running.ended;
    expect(status, stderr).toBe(0);
    expect(outputsAgree(job.written(), job.lines)).toBe(true);
    const { counters, stages } = JSON.parse(stdout);
    expect(counters.words).toBe(120);
    expect(new Set(stages.flatMap(({ flow }) => flow.joins.map(({ method }) => method)))).toEqual(
      new Set(["partitioned", "table"]),
    );
  });

  test("when every shuffle file goes in the middle of a join, so that all is made again", async () => {
    const fleet = await startFleet({ workers: 2 });
    const job = gatedJob(fleet, { isFlow: true, reducers: 4 });
    const release = job.mark("hold", "join-00002");
    const running = fleet.spawn(job.args("--run-id", "lost"));
    await job.started("join-00002");
    const data = join(fleet.workDir, "runs/lost/data");
    for (const name of readdirSync(data)) rmSync(join(data, name), { force: true });
    release();

    const { status, stderr } = await running.ended;
    expect(status, stderr).toBe(0);
    expect(job.starts("m-00000").length).toBeGreaterThan(1);
    expect(outputsAgree(job.written(), job.lines)).toBe(true);
  });
});
