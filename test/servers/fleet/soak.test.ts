import { expect, test } from "vitest";
import { soak } from "../../support/soak.js";

test("runs stay exact under kills, freezes, Redis restarts and damaged shuffle files, and leave nothing", async () => {
  const { faults, ...result } = await soak({ seed: 1, runs: 12 });

  expect(result).toMatchObject({ exact: 12, wrong: [], hangs: [], leftoverProcesses: [], leftoverFiles: [] });
  expect(Object.keys(faults).length).toBeGreaterThan(2);
});
