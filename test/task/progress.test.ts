import { afterEach, expect, test, vi } from "vitest";
import { TaskScope } from "../../runtime/task/task-scope.js";
import { jobSource, wireJob } from "../support/project.js";
import { runOn } from "./inline.js";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test.each([0, 1])("each slow synchronous call counts as progress, with --max-bad-records %i", async (maxBadRecords) => {
  const job = await wireJob({
    "job.ts": jobSource("input: from.text(), shuffle: { key: z.int(), value: z.null() }, output: to.text()"),
    "mapper.ts": "export const map = (offset, _, ctx) => { workSlowly(); ctx.emit(offset, null); };",
    "reducer.ts": "export const reduce = () => workSlowly();",
  });
  const moved = vi.spyOn(TaskScope.prototype, "moved");
  const reportsAtCalls = [];
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() + 1000 * reportsAtCalls.length);
  vi.stubGlobal("workSlowly", () => void reportsAtCalls.push(moved.mock.calls.length));
  await runOn(job, { "in.txt": "line\n".repeat(10) }, { maxBadRecords });
  expect(new Set(reportsAtCalls).size).toBe(20);
});
