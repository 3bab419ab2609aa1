import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cancel, resume, run, status, UsageError } from "../../runtime/api/exports/runtime.js";
import { listFiles } from "../../runtime/formats/shared/files/index.js";
import { Bench, COUNTS, hookedJob } from "../support/hooked-job.js";
import { jobSource, makeFolder, makeJob, writeFiles } from "../support/project.js";
import { COMMAND, linesOf, readOutput, runJob } from "../support/run.js";

const job = hookedJob();
const byDay = makeJob({
  "job.ts": jobSource("input: from.keyValue(), output: to.text()"),
  "mapper.ts": `export const map = (day, text, ctx) => { ctx.file(...day.split("/"), "part").emit(null, text); };`,
});
const KILL_IN_COMMIT = join(import.meta.dirname, "kill-in-commit.mjs");

function killedInCommit(bench: Bench, step: number, ...flags: string[]) {
  return bench.command(bench.args(...flags), {
    env: { KILL_AT: String(step), NODE_OPTIONS: `--import ${KILL_IN_COMMIT}` },
  });
}

function expectCounts(bench: Bench): void {
  expect(readdirSync(bench.output)).toEqual(["_SUCCESS", "part-r-00000", "part-r-00001"]);
  expect(linesOf(readOutput(bench.output)).sort()).toEqual(COUNTS);
}

describe("an output folder is refused, even with --overwrite, if it", () => {
  const places: Record<string, (bench: Bench) => object> = {
    "is the input": ({ folder }) => ({ output: join(folder, "in") }),
    "is an input's parent": ({ folder }) => ({ output: folder, workDir: makeFolder() }),
    "is inside an input": ({ folder }) => ({ output: join(folder, "in/out") }),
    "holds what a pattern matches": ({ folder }) => ({ input: join(folder, "*/a.txt"), output: join(folder, "in") }),
    "holds the job": () => ({ output: job }),
    "holds the work directory": ({ output }) => ({ workDir: join(output, "work") }),
    "is a file": ({ folder }) => ({ input: join(folder, "in/a.txt"), output: join(folder, "in/b.txt") }),
    "is a link to the input": ({ folder, output }) => {
      symlinkSync(join(folder, "in"), output);
      return {};
    },
    "holds a file that an input links to": ({ folder, output }) => {
      writeFiles(output, {
        "part-r-00000": "x",
        _SUCCESS: JSON.stringify({ millrace: 1, files: [{ name: "part-r-00000" }] }),
      });
      symlinkSync(join(output, "part-r-00000"), join(folder, "in/link"));
      return {};
    },
    "is a stranger's": ({ output }) => {
      writeFiles(output, { "part-r-00000": "theirs" });
      return {};
    },
    "is Hadoop's": ({ output }) => {
      writeFiles(output, { "part-r-00000": "theirs", _SUCCESS: "" });
      return {};
    },
    "has a _SUCCESS that lists files elsewhere": ({ output }) => {
      writeFiles(output, { _SUCCESS: JSON.stringify({ millrace: 1, files: [{ name: "../in/a.txt" }] }) });
      return {};
    },
  };

  test.each(Object.keys(places))("%s", async (place) => {
    const bench = new Bench(job);
    const options = bench.options({ overwrite: true, ...places[place](bench) });
    const visible = () => Object.entries(readOutput(bench.folder)).filter(([name]) => !name.endsWith(".gitignore"));
    const before = visible();
    await expect(run(options)).rejects.toThrow(UsageError);
    expect(visible()).toEqual(before);
  });
});

describe("--overwrite", () => {
  test("is needed to replace an earlier output, and then leaves what the user has put beside it", async () => {
    const bench = new Bench(job);
    await run(bench.options({ reducers: 5 }));
    writeFiles(bench.output, { "notes.md": "mine" });
    await expect(run(bench.options())).rejects.toThrow(/Add --overwrite/);
    await run(bench.options({ overwrite: true }));
    expect(readOutput(bench.output)["notes.md"]).toBe("mine");
    rmSync(join(bench.output, "notes.md"));
    expectCounts(bench);
  });

  test("leaves the old output whole while the new run works, and after it fails", async () => {
    const bench = new Bench(job);
    await run(bench.options());
    const running = run(
      bench.script("r-00002", "await hold(); throw new Error('late')").options({ overwrite: true, reducers: 3 }),
    );
    await bench.untilStarted("r-00002");
    expect((await listFiles({ paths: [bench.output], exclude: [] })).length).toBe(2);
    bench.release();
    await expect(running).rejects.toThrow(/late/);
    expectCounts(bench);
  });

  test("changes nothing if a file that is not ours is in the way", async () => {
    const { output } = await runJob(byDay, { files: { a: "mon\t1\n" } });
    writeFiles(output, { "tue/part-m-00000": "mine" });
    await expect(runJob(byDay, { files: { a: "tue\t2\n" }, output, overwrite: true })).rejects.toThrow(/in the way/);
    expect(readOutput(output)).toMatchObject({ "mon/part-m-00000": "1\n", "tue/part-m-00000": "mine" });
  });

  test("does not follow a link out of the output folder", async () => {
    const { output } = await runJob(byDay, { files: { a: "mon\t1\n" } });
    const elsewhere = makeFolder({ "part-m-00000": "mine" });
    rmSync(join(output, "mon"), { recursive: true });
    symlinkSync(elsewhere, join(output, "mon"));
    await expect(runJob(byDay, { files: { a: "tue\t2\n" }, output, overwrite: true })).rejects.toThrow(/is a link/);
    expect(readOutput(elsewhere)).toEqual({ "part-m-00000": "mine" });
  });

  test("replaces all that --replace has added to", async () => {
    const { output } = await runJob(byDay, { files: { a: "jan/1\told\n", b: "jan/2\told\n" }, splitSize: 10 });
    await expect(runJob(byDay, { files: { a: "jan/3\tnew\n" }, output })).rejects.toThrow(/--replace FOLDER to/);
    const { files } = await runJob(byDay, { files: { a: "jan/2\tnew\njan/3\tnew\n" }, output, replace: "jan/2" });
    expect(files).toEqual({
      "jan/1/part-m-00000": "old\n",
      "jan/2/part-m-00000": "new\n",
      "jan/3/part-m-00000": "new\n",
    });
    await runJob(byDay, { files: { a: "feb\tlast\n" }, output, overwrite: true });
    expect(readdirSync(output)).toEqual(["_SUCCESS", "feb"]);
  });
});

describe("one folder, two runs", () => {
  test("of runs that start together, exactly one writes the folder", async () => {
    const bench = new Bench(job);
    const results = await Promise.allSettled(
      [1, 2, 3].map(() => run(bench.options({ workDir: makeFolder(), concurrency: 1 }))),
    );
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected", "rejected"]);
    expectCounts(bench);
  });

  test("a live run keeps others out, readers refuse its folder, and once it is killed the command can be run again", async () => {
    const bench = new Bench(job).script("r-00001", "await hold()");
    const { child, ended } = bench.start(bench.args("--run-id", "first"));
    await bench.untilStarted("r-00001");
    await expect(run(bench.options())).rejects.toThrow(/Run first is writing/);
    await expect(listFiles({ paths: [bench.output], exclude: [] })).rejects.toThrow(/incomplete/);
    child.kill("SIGKILL");
    await ended;
    bench.release();
    await run(bench.options());
    await expect(resume("first", bench.options())).rejects.toThrow(/Add --overwrite/);
    expectCounts(bench);
  });

  test("a run that is frozen, cancelled and woken after a later run changes nothing and leaves nothing", async () => {
    const bench = new Bench(job).script("r-00001", "if (!process.env.SLOW) return; await hold()");
    const { child, ended } = bench.start(bench.args("--run-id", "first", "--reducers", "3"), { env: { SLOW: "1" } });
    await bench.untilStarted("r-00001");
    child.kill("SIGSTOP");
    await cancel("first", bench.options());
    await run(bench.options());
    bench.release();
    child.kill("SIGCONT");
    expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining("was cancelled") });
    expectCounts(bench);
    expect(bench.liveFiles()).toEqual([]);
  });
});

describe("commit", () => {
  test("killed at any step, it shows the old output, the new one or no _SUCCESS, and resume finishes it", async () => {
    const earlier = new Bench(job);
    await run(earlier.options({ reducers: 3 }));
    let step = 0;
    for (; ; step++) {
      const bench = new Bench(job);
      cpSync(earlier.output, bench.output, { recursive: true });
      if ((await killedInCommit(bench, step, "--overwrite", "--run-id", "a", "--concurrency", "1")).status === 0) break;
      if (existsSync(join(bench.output, "_SUCCESS"))) expect(linesOf(readOutput(bench.output)).sort()).toEqual(COUNTS);
      else
        await expect(listFiles({ paths: [join(bench.output, "part-*")], exclude: [] })).rejects.toThrow(/incomplete/);
      await resume("a", bench.options());
      expectCounts(bench);
      expect([bench.started().length, bench.liveFiles()]).toEqual([5, []]);
    }
    expect(step).toBeGreaterThan(8);
  });

  test("cut short, it cannot be cancelled, and running the command again finishes it first", async () => {
    const bench = new Bench(job);
    await killedInCommit(bench, 1, "--run-id", "a");
    await expect(cancel("a", bench.options())).rejects.toThrow(/too late/);
    await run(bench.options({ overwrite: true }));
    expect((await status("a", bench.options())).state).toBe("succeeded");
    expectCounts(bench);
  });

  test("cut short, and with the output folder then removed, resume makes the output again", async () => {
    const bench = new Bench(job);
    await killedInCommit(bench, 1, "--run-id", "a");
    rmSync(bench.output, { recursive: true });
    await resume("a", bench.options());
    expectCounts(bench);
  });

  test("a target is loaded with the winners' parts after the decision, under one id however often it is repeated", async () => {
    const format = `import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
      const format = {
        prepare: async () => ({ open: (out) => ({ write: (_, line) => out.append(Buffer.from(line + "\\n")) }) }),
        async commit(_, { target, commitId, parts }) {
          if (!existsSync(target + ".up")) throw new Error("The database is down.");
          const first = !existsSync(target);
          appendFileSync(target, JSON.stringify([commitId, parts.map((part) => readFileSync(part, "utf8")).join("")]) + "\\n");
          if (first) process.kill(process.pid, "SIGKILL");
        },
        abort: async (_, { target }) => writeFileSync(target + ".aborted", ""),
      };`;
    const members = `input: from.text({ pack: false }), map: "identity", output: to.custom({ key: z.int(), value: z.string(), format })`;
    const folder = makeFolder();
    const options = { output: join(folder, "db"), workDir: makeFolder(), runId: "a", files: { a: "1\n", b: "2\n" } };
    await expect(runJob({ "job.ts": jobSource(members, format) }, options)).rejects.toThrow(/database is down/);
    expect(readdirSync(folder)).toEqual(["db.aborted"]);
    writeFiles(folder, { "db.up": "" });
    await resume("a", options);
    const [first, second] = readFileSync(options.output, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect([first[1], second]).toEqual(["1\n2\n", first]);
  });
});

describe("named outputs and bad records", () => {
  const mapper = `export const map = (_, line, ctx) => { if (line === "bad") ctx.reject("no"); ctx.outputs.copy.emit(null, line); ctx.emit(null, line); };`;
  const twoOutputs = (main: string) => ({
    "job.ts": jobSource(`input: from.text(), output: ${main}, outputs: { copy: to.text() }`),
    "mapper.ts": mapper,
  });

  test("share the main output's folder, unless they are given their own, which may be inside it", async () => {
    const folder = makeJob(twoOutputs("to.text()"));
    const { files } = await runJob(folder, { files: { a: "x\n" } });
    expect(Object.keys(files)).toEqual(["copy-m-00000", "part-m-00000"]);
    const main = join(makeFolder(), "out");
    for (const overwrite of [false, true])
      await runJob(folder, { files: { a: "x\n" }, output: [main, `copy=${main}/copies`], overwrite });
    expect(Object.keys(readOutput(main))).toEqual(["copies/_SUCCESS", "copies/copy-m-00000", "part-m-00000"]);
    await expect(runJob(folder, { files: { a: "x\n" }, output: ["cpy=x"] })).rejects.toThrow(/Did you mean "copy"/);
  });

  test("with no main folder, bad records are kept in the work directory, where the summary says", async () => {
    const options = { files: { a: "x\nbad\n" }, output: { copy: join(makeFolder(), "copy") }, maxBadRecords: 1 };
    const { summary } = await runJob(twoOutputs("to.nothing({ value: z.string() })"), options);
    expect(Object.values(readOutput(summary.rejected?.path as string)).join()).toContain('"raw":"bad"');
    expect(summary.notes.join()).toContain(summary.rejected?.path);
  });
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", makeFolder()]).status === 0;

test.skipIf(!canMount).each(["out", "work"])(
  "a full disk under %s/, a mount point, fails the run so that it can be resumed",
  async (full) => {
    const words = Array.from({ length: 30_000 }, (_, word) => `word${word}\n`).join("");
    const bench = new Bench(job);
    writeFiles(bench.folder, { "in/d.txt": words });
    mkdirSync(join(bench.folder, full));
    const script = `mount -t tmpfs -o size=256k none ${full} || exit
    "$0" "$1" ${bench.args("--run-id", "a", "--work-dir", "work").join(" ")} 2>first; echo $?
    mount -o remount,size=8m ${full}; "$0" "$1" resume a --work-dir work 2>second; echo $?; ls -A out; cat out/part-* | wc -l`;
    const printed = execFileSync("unshare", ["-rm", "sh", "-c", script, process.execPath, COMMAND], {
      cwd: bench.folder,
      encoding: "utf8",
    });
    expect(readFileSync(join(bench.folder, "first"), "utf8")).toMatch(/disk is full[\s\S]*millrace resume a/);
    expect(printed.trim().split(/\s+/)).toEqual(["1", "0", "_SUCCESS", "part-r-00000", "part-r-00001", "30006"]);
    expect(bench.attemptsOf("m-00000")).toBe(1);
  },
);
