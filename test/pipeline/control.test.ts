import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cancel, clean, logs, resume, run, status } from "millrace/runtime";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, isAlive, TestFleet } from "../support/fleet.js";
import { makeFolder, writeFiles } from "../support/project.js";
import { lacksRedis } from "../support/redis.js";
import { readOutput, startMillrace, until } from "../support/run.js";
import { GATED, makePipeline, ranIn } from "./steps.js";

const job = makePipeline({ gated: GATED });
const RESULT = { "part-m-00000": "a\t4\nb\t3\n" };

function setUp() {
  const gate = makeFolder({ "in.txt": "a b a\n" });
  const [input, output, workDir] = ["in.txt", "out", "work"].map((name) => join(gate, name));
  const place = { workDir, redis: false };
  return {
    gate,
    output,
    place,
    options: { job, input, output, params: { plan: "gated", gate }, runId: "r", ...place },
    args: ["run", job, "-i", input, "-o", output, "--param", "plan=gated", "--param", `gate=${gate}`, "--run-id", "r"],
    atGate: () => until(() => existsSync(join(gate, "second"))),
    hostPid: () => Number(readFileSync(join(gate, "host"), "utf8")),
  };
}

test("a killed pipeline shows its steps and logs, and resumes without repeating a finished step", async () => {
  const { gate, output, place, args, atGate, hostPid } = setUp();
  const command = startMillrace([...args, "--work-dir", place.workDir]);
  await atGate();
  await until(async () => (await status("r", place)).steps.at(-1)?.name === "second");
  command.child.kill("SIGKILL");
  await command.ended;
  await until(() => !isAlive(hostPid()));
  expect(await status("r", place)).toMatchObject({ state: "interrupted" });

  writeFiles(gate, { open: "" });
  expect((await resume("r", place)).steps.map(({ state }) => state)).toEqual(Array(4).fill("succeeded"));
  expect(readOutput(output)).toEqual(RESULT);
  expect(ranIn(gate)).toEqual(["first", "second", "second"]);
  const printed = (await logs("r", place)).map(({ task, text }) => `${task} ${text}`);
  expect(printed).toEqual(
    expect.arrayContaining(["first/m-00000 hello from first\n", "pipeline the function starts\n"]),
  );
});

test("a failed step is named, a replay that diverges is refused, and one that does not goes on", async () => {
  const { gate, output, place, options } = setUp();
  writeFiles(gate, { open: "", fail: "" });
  await expect(run(options)).rejects.toThrow(/Step "second": .*told to fail.*mapper\.ts.*task second\/m-00000/s);
  rmSync(join(gate, "fail"));
  for (const [file, message] of [
    ["diverge", /Step "aside".*differs in its params/],
    ["skip", /no longer asks for the step "aside"/],
  ]) {
    writeFiles(gate, { [file]: "" });
    await expect(resume("r", place)).rejects.toThrow(message);
    rmSync(join(gate, file));
  }
  await resume("r", place);
  expect(readOutput(output)).toEqual(RESULT);
  expect(ranIn(gate)).toEqual(["first", "second", "second"]);
});

test.each(["SIGKILL", "SIGSTOP"])("a pipeline goes on when its function's process gets %s", async (signal) => {
  const { gate, output, options, atGate, hostPid } = setUp();
  const running = run(options);
  await atGate();
  process.kill(hostPid(), signal);
  writeFiles(gate, { open: "" });
  await running;
  expect(readOutput(output)).toEqual(RESULT);
  expect(ranIn(gate)).toEqual(["first", "second"]);
});

test("a function that spins is timed out, and tried again", async () => {
  const spin = `while (!fs.existsSync(gate + "/spun")) { fs.writeFileSync(gate + "/spun", ""); for (;;); }
    return p.step("count", count, { input: p.input });`;
  const { gate, output, options } = setUp();
  await run({ ...options, job: makePipeline({ spin }, {}, 'timeout: "2s",'), params: { plan: "spin", gate } });
  expect(readOutput(output)).toEqual({ "part-r-00000": "a\t2\nb\t1\n" });
});

test.each(["cancel", "interrupt and clean"])("%s leaves nothing of a pipeline", async (how) => {
  const { output, place, options, atGate } = setUp();
  const interrupt = new AbortController();
  const ended = run({ ...options, signal: interrupt.signal }).catch((error) => error.summary);
  await atGate();
  if (how === "cancel") await cancel("r", place);
  else interrupt.abort();
  expect((await ended).state).toBe(how === "cancel" ? "cancelled" : "interrupted");
  if (how !== "cancel") await clean({ ...place, all: true });
  expect(readdirSync(join(place.workDir, "runs"))).toEqual([]);
  expect(existsSync(output)).toBe(false);
});

describe.skipIf(lacksRedis("pipelines on a fleet"))("on a fleet", () => {
  test("a pipeline outlives its submitter and the worker that coordinates it", async () => {
    const fleet = await TestFleet.start({ workers: 1, lease: "3s" });
    onTestFinished(() => fleet.stop());
    const { gate, output, args, atGate, hostPid } = setUp();
    await fleet.json(...args, "--detach");
    await atGate();
    expect(hostPid()).not.toBe(fleet.workers[0].pid);
    // A worker that is starved for longer than its lease may have run it twice by now.
    const firsts = () => ranIn(gate).filter((name) => name === "first").length;
    const before = firsts();
    fleet.workers[0].signalGroup("SIGKILL");
    writeFiles(gate, { open: "" });
    await fleet.addWorker();
    await eventually(async () => (await status("r", { workDir: fleet.workDir, redis: false })).state === "succeeded");
    await eventually(() => readdirSync(join(fleet.workDir, "runs")).length === 0);
    expect(readOutput(output)).toEqual(RESULT);
    expect(firsts()).toBe(before);
  });
});
