// Times the dashboard's answers with many runs, and with one large run. Usage: node test/bench/dashboard.mjs [RUNS] [TASKS]
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "../../dist/runtime/api/exports/runtime.js";
import { startDashboard } from "../../dist/runtime/ui/dashboard.js";

const [runs = 1000, tasks = 20_000] = process.argv.slice(2).map(Number);
const job = fileURLToPath(new URL("../../jobs/word-count", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "millrace-bench-"));
const [input, workDir] = [join(folder, "input.txt"), join(folder, "work")];
const place = { workDir, redis: false };

async function time(url, path, rounds = 10) {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  let bytes = 0;
  for (let round = 0; round < rounds; round++) bytes = (await (await fetch(`${url}/api/${path}`)).text()).length;
  const { user, system } = process.cpuUsage(cpu);
  const [ms, cpuMs] = [performance.now() - start, (user + system) / 1000].map((total) => Math.round(total / rounds));
  console.log(JSON.stringify({ runs, tasks, path, rounds, ms, cpuMs, bytes }));
}

try {
  writeFileSync(input, "one two\n".repeat(tasks));
  await run({ job, input, output: join(folder, "model"), runId: "model", ...place });
  const ended = JSON.parse(readFileSync(join(workDir, "ended/model.json"), "utf8"));

  // The large run is interrupted once its report is as long as reports get, and is given a log for each task.
  const stop = new AbortController();
  const onProgress = ({ stages }) => stages[0].done >= Math.min(500, tasks / 2) && stop.abort();
  const large = { job, input, output: join(folder, "large"), runId: "large", splitSize: 8, ...place };
  await run({ ...large, signal: stop.signal, onProgress }).catch(
    (error) => stop.signal.aborted || Promise.reject(error),
  );
  mkdirSync(join(workDir, "runs/large/logs"), { recursive: true });
  for (let task = 0; task < tasks; task++) writeFileSync(join(workDir, `runs/large/logs/m-${task}.1`), "started\n");
  for (let copy = 0; copy < runs; copy++) {
    const report = { ...ended.report, runId: `copy-${copy}` };
    writeFileSync(join(workDir, `ended/copy-${copy}.json`), JSON.stringify({ ...ended, report }));
  }

  const { url, close } = await startDashboard({ host: "127.0.0.1", port: 0, ...place });
  await time(url, "runs", 1);
  for (const path of ["runs", "runs/large", "runs/large/logs"]) await time(url, path);
  await close();
} finally {
  rmSync(folder, { recursive: true });
}
