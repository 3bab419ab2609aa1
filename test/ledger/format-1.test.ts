/** What Millrace 0.1.0 stored still opens. make-format-1.sh made the folders, with that release. */
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cancel, clean, logs, resume, run, runs, status } from "../../runtime/api/exports/runtime.js";
import { makeFolder, writeFiles } from "../support/project.js";
import { millrace, readOutput } from "../support/run.js";

const COUNTS = { "part-r-00000": "ant\t30\nbee\t20\ncat\t10\n" };

/** Stored paths are absolute, so they are moved with the files. */
function unpack() {
  const root = makeFolder();
  execFileSync("tar", ["-xzf", join(import.meta.dirname, "format-1.tar.gz"), "-C", root]);
  for (const name of readdirSync(root, { recursive: true }).filter((name) => /\.(json|won)$/.test(name))) {
    writeFileSync(join(root, name), readFileSync(join(root, name), "utf8").replaceAll("/tmp/format-1", root));
  }
  return { root, place: { workDir: join(root, "work"), redis: false }, out: (id) => join(root, "out", id) };
}

test("its runs are listed with their logs, and its outputs are read and overwritten", async () => {
  const { root, place, out } = unpack();
  expect(Object.fromEntries((await runs(place)).map(({ runId, state }) => [runId, state]))).toEqual({
    ended: "succeeded",
    "stopped-job": "failed",
    "stopped-pipeline": "failed",
    committing: "interrupted",
    loading: "interrupted",
  });
  expect((await logs("ended", place))[0].text).toContain("saw ant");
  expect((await logs("stopped-pipeline", place))[0].task).toBe("count/r-00000");
  expect((await status("stopped-job", place)).failure.message).toContain("told to fail");
  const options = { ...place, job: join(root, "count"), params: { by: 1 } };
  const wordCount = join(import.meta.dirname, "../../jobs/word-count");
  const next = await run({ ...place, job: wordCount, input: out("ended"), output: out("next") });
  expect(next.counters.MAP_INPUT_RECORDS).toBe(3);
  await run({ ...options, input: join(root, "in/b.txt"), output: out("ended"), overwrite: true });
  expect(readOutput(out("ended"))).toEqual({ "part-r-00000": "ant\t1\nbee\t1\n" });
});

test("a commit that it had decided is finished, with no new code", async () => {
  const { place, out } = unpack();
  for (const id of ["committing", "loading"]) expect((await resume(id, place)).state).toBe("succeeded");
  expect(readOutput(out("committing"))).toEqual(COUNTS);
  expect(readFileSync(out("loading"), "utf8")).toBe("10:ant=30;bee=20;cat=10;");
});

test.each([
  ["stopped-job", "count"],
  ["stopped-pipeline", "both"],
])("resume names --new-code for %s, and with it gives the right output", async (id, job) => {
  const { root, out } = unpack();
  const resumeWith = (...flags) => millrace(["resume", id, "--work-dir", "work", ...flags], { cwd: root });
  expect(await resumeWith()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`resume ${id} --new-code JOB`),
  });
  expect(await resumeWith("--new-code", job)).toMatchObject({ status: 0 });
  expect(readOutput(out(id))).toEqual(COUNTS);
  expect(existsSync(join(root, "work/runs", id))).toBe(false);
});

test("a stopped run can be cancelled or cleaned", async () => {
  const { root, place } = unpack();
  expect((await cancel("stopped-pipeline", place)).state).toBe("cancelled");
  expect((await clean(place)).removed).toEqual(["stopped-job"]);
  expect(readdirSync(join(root, "work/runs")).sort()).toEqual(["committing", "loading"]);
});

test.each(["count", "both"])(
  "--new-code on a run of this version uses nothing that the old code made: %s",
  async (name) => {
    const { root, place, out } = unpack();
    const [job, reducer] = [join(root, name), readFileSync(join(root, "count/reducer.ts"), "utf8")];
    writeFiles(root, { "count/reducer.ts": "export const reduce = () => { throw new Error('a bug'); };" });
    const options = { ...place, job, input: join(root, "in"), output: out("r"), runId: "r", params: { by: 5 } };
    await expect(run(options)).rejects.toThrow("a bug");
    const mapper = readFileSync(join(root, "count/mapper.ts"), "utf8").replace("params.by", "params.by * 2");
    writeFiles(root, { "count/mapper.ts": mapper, "count/reducer.ts": reducer });
    await expect(resume("r", place)).rejects.toThrow("a bug");
    await resume("r", { ...place, newCode: job });
    expect(readOutput(out("r"))).toEqual(COUNTS);
  },
);
