import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { MillraceError, shownPath } from "../../base/index.js";
import { initProject } from "../../project/index.js";
import { withExamples } from "../options.js";

const OTHER_MANAGERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };

export function register(program: Command): void {
  const command = program
    .command("init")
    .description("make a project with an example job, in a new or an existing folder; no file is overwritten")
    .argument("[dir]", "the project's folder", ".")
    .option("--no-install", "do not run npm install");
  withExamples(command, "init", "init my-jobs").action((dir: string, options: { install: boolean }) => {
    const folder = resolve(dir);
    const { created, kept, added } = initProject(folder);
    for (const path of created) console.error(`created ${shownPath(path)}`);
    for (const path of kept) console.error(`kept    ${shownPath(path)}`);
    if (added.length > 0) console.error(`added to package.json: ${added.join(", ")}`);

    const manager = Object.entries(OTHER_MANAGERS).find(([lock]) => existsSync(join(folder, lock)))?.[1];
    const installs = options.install && manager === undefined;
    if (installs) install(folder);
    const steps = [
      ...(folder === process.cwd() ? [] : [`cd ${shownPath(folder)}`]),
      ...(installs ? [] : [`${manager ?? "npm"} install`]),
      "npx millrace run jobs/word-count --input jobs/word-count/sample.txt --output output/word-count",
      "npx millrace cat output/word-count",
      "npx millrace new my-job",
    ];
    console.error(`\nNext:\n${steps.map((step) => `  ${step}`).join("\n")}`);
  });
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
