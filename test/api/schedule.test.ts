/** The recipe of docs/guides/production.md, as it is printed, on a real Redis. Only its timetable is made quicker. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { makeFolder } from "../support/project.js";
import { lacksRedis, startRedis } from "../support/redis.js";
import { linesOf, millrace, readOutput, until } from "../support/run.js";

test.skipIf(lacksRedis("the schedule's recipe"))(
  "a service in one file runs its built job on BullMQ's scheduler",
  async () => {
    const page = readFileSync(join(packageRoot, "docs/guides/production.md"), "utf8");
    const recipe = page.slice(page.indexOf("// nightly.ts")).split("```")[0];
    const days = [-1, 0].map((shift) => new Date(Date.now() + shift * 86_400_000).toISOString().slice(0, 10));
    const cwd = makeFolder({
      "package.json": "{}",
      "nightly.ts": recipe.replace("0 2 * * *", "* * * * * *"),
      ...Object.fromEntries(days.map((day) => [`logs/${day}/a`, "to be to"])),
    });
    cpSync(join(packageRoot, "jobs/word-count"), join(cwd, "jobs/word-count"), { recursive: true });
    mkdirSync(join(cwd, "node_modules"));
    for (const name of ["millrace", "zod", "bullmq"]) {
      const target = name === "millrace" ? packageRoot : join(packageRoot, "node_modules", name);
      symlinkSync(target, join(cwd, "node_modules", name), "junction");
    }
    const outfile = join(cwd, "dist/service.mjs");
    buildSync({ entryPoints: [join(cwd, "nightly.ts")], outfile, bundle: true, packages: "external", format: "esm" });
    expect(await millrace(["build"], { cwd })).toMatchObject({ status: 0 });

    const redis = await startRedis();
    onTestFinished(redis.stop);
    const service = spawn(process.execPath, [outfile], { cwd, env: { ...process.env, REDIS_URL: redis.url } });
    onTestFinished(() => void service.kill("SIGKILL"));
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) service[name].on("data", (text) => (printed[name] += text));
    await until(() => printed.stderr || (printed.stdout.match(/words: 2/g) ?? []).length >= 2);
    service.kill("SIGTERM");
    expect([...(await once(service, "exit")), printed.stderr]).toEqual([0, null, ""]);
    expect(linesOf(readOutput(join(cwd, "counts", days[0])))).toEqual(["be\t1", "to\t2"]);
  },
);
