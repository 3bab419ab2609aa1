import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { MillraceError, shownPath } from "../../base/index.js";
import { type InitOptions, initProject } from "../../project/index.js";
import { withExamples } from "../options.js";

const OTHER_MANAGERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };

export function register(program: Command): void {
  const command = program
    .command("init")
    .description("make a project with an example job, in a new or an existing folder; no file is overwritten")
    .argument("[dir]", "the project's folder", ".")
    .option("--docker", "in an existing project, also add a Dockerfile and a Compose file for a fleet")
    .option("--vitest", "in an existing project, also add vitest and the example's test")
    .option("--no-install", "do not run npm install");
  withExamples(command, "init", "init my-jobs", "init --vitest --docker").action(
    (dir: string, options: InitOptions & { install: boolean }) => {
      const folder = resolve(dir);
      const { example, created, kept, added } = initProject(folder, options);
      for (const path of created) console.error(`created ${shownPath(path)}`);
      for (const path of kept) console.error(`kept    ${shownPath(path)}`);
      if (added.length > 0) console.error(`added to package.json: ${added.join(", ")}`);

      const manager = Object.entries(OTHER_MANAGERS).find(([lock]) => existsSync(join(folder, lock)))?.[1];
      const installs = options.install && manager === undefined;
      if (installs) install(folder);
      const steps = [
        ...(folder === process.cwd() ? [] : [`cd ${shownPath(folder)}`]),
        ...(installs ? [] : [`${manager ?? "npm"} install`]),
        `npx millrace run ${example} --input ${example}/sample.txt --output output/word-count`,
        "npx millrace cat output/word-count",
        "npx millrace new my-job",
      ];
      console.error(`\nNext:\n${steps.map((step) => `  ${step}`).join("\n")}`);
    },
  );
}

function install(folder: string): void {
  const { status } = spawnSync("npm", ["install", "--include=dev", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status !== 0)
    throw new MillraceError(`The project's files are in place, but npm install failed in ${shownPath(folder)}.`);
}
