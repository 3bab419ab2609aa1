import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { coordinate } from "../../runtime/schedule/run-loop.js";
import { makeFolder } from "../support/project.js";
import { runJob } from "../support/run.js";

test("a coordinator finishes removing the folder of a run that has ended", async () => {
  const address = { workDir: makeFolder(), id: "ended" };
  await runJob("jobs/word-count", { files: { "a.txt": "a b\n" }, workDir: address.workDir, runId: address.id });
  const folder = join(address.workDir, "runs", address.id);
  mkdirSync(join(folder, "data"), { recursive: true });
  expect(await coordinate(address, undefined, {})).toMatchObject({ state: "succeeded" });
  expect(existsSync(folder)).toBe(false);
});
