/** Faults that take root, or long to notice. */
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectUndisturbed, gatedJob, startFleet } from "../../fleet/setting.js";
import { startRedis } from "../../support/redis.js";

test("a full work directory stops a run, which resumes once there is room", async () => {
  const fleet = await startFleet({ workers: 2, lease: "3s" });
  mkdirSync(fleet.workDir);
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=2m", "none", fleet.workDir]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", fleet.workDir]));
  const job = gatedJob(fleet);
  const release = job.mark("hold", "m-00003");
  const running = fleet.spawn(job.args("--run-id", "full"));
  await job.started("m-00003");
  const filler = join(fleet.workDir, "filler");
  spawnSync("dd", ["if=/dev/zero", `of=${filler}`, "bs=4096"]);
  release();
  expect(await running.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/disk is full.*resume full/s) });

  rmSync(filler);
  await expectUndisturbed(job, fleet.spawn(["resume", "full", "--json"]));
});

test("connections that go silent without closing are replaced", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const sockets: Socket[] = [];
  const proxy = createServer((client) => {
    const server = connect(redis.port, "127.0.0.1");
    for (const socket of [client, server]) sockets.push(socket.on("error", () => {}));
    client.pipe(server).pipe(client);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    proxy.close();
  });
  await once(proxy, "listening");
  const url = `redis://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const fleet = await startFleet({ workers: 1, lease: "3s", redis: url });
  const job = gatedJob(fleet);
  const release = job.mark("hold", "m-00001");
  const running = fleet.spawn(job.args("--json"));
  await job.started("m-00001");
  for (const socket of sockets) socket.unpipe().resume();
  release();

  await expectUndisturbed(job, running);
});
