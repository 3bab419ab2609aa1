// Times `millrace generate` on 1 and on 50 jobs, and bundling with and without its cache. Prints JSON lines.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const command = join(root, "dist/lib/cli.js");
const EXAMPLES = ["word-count", "station-stats", "sort", "join", "visits"];

function time(name, args, cwd) {
  const start = performance.now();
  execFileSync(process.execPath, args, { cwd, stdio: "pipe", env: { ...process.env, TMPDIR: join(cwd, "tmp") } });
  console.log(JSON.stringify({ name, seconds: Number(((performance.now() - start) / 1000).toFixed(3)) }));
}

for (const count of [1, 50]) {
  const project = mkdtempSync(join(tmpdir(), "millrace-bench-"));
  mkdirSync(join(project, "tmp"));
  for (let index = 0; index < count; index++) {
    cpSync(join(root, "jobs", EXAMPLES[index % EXAMPLES.length]), join(project, "jobs", `job-${index}`), {
      recursive: true,
      filter: (path) => !path.endsWith("generated"),
    });
  }
  time(`generate, ${count} new`, [command, "generate"], project);
  time(`generate --check, ${count}`, [command, "generate", "--check"], project);
  if (count === 1) {
    const api = new URL("../../dist/runtime/project/index.js", import.meta.url);
    const script = `import { bundleJob, loadBundle } from "${api}";
      const { code, hash } = await bundleJob("jobs/job-0");
      await loadBundle(code, hash);`;
    time("node -e 0", ["-e", "0"], project);
    time("bundle and load, first time", ["--input-type=module", "-e", script], project);
    time("bundle and load, unchanged", ["--input-type=module", "-e", script], project);
  }
  rmSync(project, { recursive: true });
}
