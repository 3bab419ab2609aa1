/** What a pool keeps on local disk goes away, however its owner ends, and never before. */

import { getEventListeners } from "node:events";
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { LocalCopies } from "../../runtime/pool/local-copies.js";
import { TemporaryFolder } from "../../runtime/pool/temporary-folder.js";
import { COUNTS, job as jobOf, makePipeline } from "../pipeline/steps.js";
import { startWebServer } from "../storage/web-server.js";
import { eventually, type FleetProcess, isAlive, type TestFleet } from "../support/fleet.js";
import { lacksRedis } from "../support/redis.js";
import { readOutput } from "../support/run.js";
import { gatedJob, startFleet } from "./setting.js";

const poolFolders = (fleet: TestFleet) =>
  readdirSync(join(fleet.folder, "tmp"))
    .filter((name) => /^millrace-\d+-/.test(name))
    .map((name) => join(fleet.folder, "tmp", name));

/** Holds a task of a new run, and puts a file where that task spills. */
async function startSpilling(fleet: TestFleet, ...args: string[]) {
  const job = gatedJob(fleet);
  job.mark("hold", "m");
  const command = fleet.spawn(job.args("--concurrency", "1", ...args));
  const [{ worker }] = await job.started();
  const folder = poolFolders(fleet).find((path) => path.includes(`millrace-${worker}-`)) as string;
  const spill = join(folder, readdirSync(folder).find((name) => name.startsWith("scratch-")) as string, "spill");
  writeFileSync(spill, "records");
  return { command, folder, spill: realpathSync(spill) };
}

/** As when a container is killed. */
async function killWithGuard(fleet: TestFleet, owner: FleetProcess) {
  const isGuard = (pid: number) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(`/millrace-${owner.pid}-`);
  const guard = fleet.livePids().find(isGuard) as number;
  process.kill(guard, "SIGKILL");
  await eventually(() => !isAlive(guard));
  owner.signalGroup("SIGKILL");
  await owner.ended;
}

describe.skipIf(lacksRedis("the tests of a killed worker's spills"))("a killed worker's spills", () => {
  test("are removed at once when its process group is killed", async () => {
    const fleet = await startFleet({ workers: 1 });
    const { folder } = await startSpilling(fleet);
    fleet.workers[0].signalGroup("SIGKILL");
    await expect.poll(() => existsSync(folder), { timeout: 30_000 }).toBe(false);
  });

  test("are removed by the next worker when no guard survives", async () => {
    const fleet = await startFleet({ workers: 1 });
    const { folder, spill } = await startSpilling(fleet);
    await killWithGuard(fleet, fleet.workers[0]);
    expect(existsSync(spill)).toBe(true);
    await fleet.addWorker();
    await expect.poll(() => existsSync(folder), { timeout: 30_000 }).toBe(false);
  });
});

test("the next run removes a killed local run's spills, but not a frozen run's or another machine's", async () => {
  const fleet = await startFleet({ redis: "" });
  const [killed, frozen, foreign] = await Promise.all([1, 2, 3].map(() => startSpilling(fleet)));
  frozen.command.signalGroup("SIGSTOP");
  writeFileSync(join(foreign.folder, "machine"), "elsewhere");
  for (const { command } of [killed, foreign]) await killWithGuard(fleet, command);
  expect(killed.spill.startsWith(fleet.workDir) && existsSync(killed.spill)).toBe(true);

  await fleet.json(...gatedJob(fleet).args());
  expect([killed, frozen, foreign].map(({ spill }) => existsSync(spill))).toEqual([false, true, true]);
  expect(poolFolders(fleet).sort()).toEqual([frozen.folder, foreign.folder].sort());
});

describe("copies of remote side inputs", async () => {
  const web = await startWebServer();
  afterAll(() => web.stop());
  const sideOf = (...names: string[]) => ({
    table: names.map((name) => {
      web.files.set(name, Buffer.from("0123456789"));
      return { path: `http://127.0.0.1:${web.port}/ranges/${name}`, size: 10, version: "10||", start: 0, length: 10 };
    }),
  });
  function start(maxIdleBytes?: number) {
    const folder = new TemporaryFolder();
    onTestFinished(() => folder.remove());
    const copies = new LocalCopies(folder, maxIdleBytes);
    const attempt = async (group: string, ...names: string[]) => {
      const { signal } = new AbortController();
      const side = await copies.of(sideOf(...names), { group }, signal);
      return { signal, exists: () => side?.table.every(({ copy }) => existsSync(copy)) };
    };
    return { copies, attempt };
  }

  test("go with their run", async () => {
    const { copies, attempt } = start();
    const made = [await attempt("p", "a"), await attempt("p", "b"), await attempt("other", "a")];
    copies.release("p");
    expect(made.map(({ exists }) => exists())).toEqual([false, false, true]);
  });

  test("do not pile up in a loop, and stay while a task uses them", async () => {
    const { copies, attempt } = start(15);
    const made = [await attempt("p", "in-use")];
    for (const name of ["round-1", "round-2", "round-3"]) {
      made.push(await attempt("p", name));
      copies.unpin(made.at(-1)?.signal);
    }
    expect(made.map(({ exists }) => exists())).toEqual([true, false, true, true]);
  });

  test.skipIf(lacksRedis("side inputs on a fleet"))(
    "leave a worker when a pipeline ends, with no warning",
    async () => {
      const urls = sideOf(..."abcdefghijk").table.map(({ path }) => path);
      const pipeline = makePipeline(
        { look: `return p.step("look", look, { input: p.input, side: { table: ${JSON.stringify(urls)} } });` },
        {
          "look/job.ts": jobOf(`input: from.text(), output: to.text({ ${COUNTS} }), side: { table: from.wholeFile() }`),
          "look/mapper.ts": `export const setup = (ctx) => ctx.side.table.toMap();
          export const map = (_offset, line, ctx) => ctx.emit(line, ctx.state.size);`,
          "in.txt": "files\n",
        },
      );
      const fleet = await startFleet({ workers: 1 });
      await fleet.json("run", pipeline, "-i", join(pipeline, "in.txt"), "-o", "out", "--param", "plan=look");

      expect(Object.values(readOutput(join(fleet.folder, "out")))).toEqual(["files\t11\n"]);
      const [folder] = poolFolders(fleet);
      await expect.poll(() => readdirSync(folder).sort(), { timeout: 30_000 }).toEqual(["machine", "owner"]);
      expect(fleet.workers[0].stderr).toBe("");
    },
  );

  test("leave no listener on the attempt's signal", async () => {
    const { signal, exists } = await start().attempt("p", ..."abcdefghijk");
    expect([exists(), getEventListeners(signal, "abort")]).toEqual([true, []]);
  });
});
