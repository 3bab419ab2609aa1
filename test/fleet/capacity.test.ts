import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { availableCpus, defaultSlots } from "../../runtime/pool/capacity.js";

const MB = 2 ** 20;

test.each([
  [{ "cpu.max": "50000 100000\n" }, 1],
  [{ "cpu.max": "max 100000\n" }, availableParallelism()],
  [{ "cpu.max": "100000000 100000\n" }, availableParallelism()],
  [{ "cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n" }, 1],
  [{ "cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n" }, availableParallelism()],
  [{}, availableParallelism()],
])("the CPU quota %j allows %i cores", (files, cores) => {
  const root = mkdtempSync(join(tmpdir(), "millrace-cgroup-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "cpu"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  expect(availableCpus(root)).toBe(cores);
});

test("slots follow the cores until memory runs short, and there is always one", () => {
  expect(defaultSlots(256 * MB, 8, 16_384 * MB)).toBe(8);
  expect(defaultSlots(256 * MB, 8, 1024 * MB)).toBe(2);
  expect(defaultSlots(256 * MB, 8, 128 * MB)).toBe(1);
});
