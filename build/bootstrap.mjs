// Behind `npm start`, `npm test` and their kin: installs and builds whatever is stale, so a fresh clone needs nothing else.
import { spawnSync } from "node:child_process";
import { createReadStream, existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const callersFolder = process.env.INIT_CWD ?? process.cwd();
const WORDS_SHOWN = 15;

function execute(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 130);
}

function node(script, args = [], options = {}) {
  execute(process.execPath, [join(root, script), ...args], options);
}

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

function isInstalled() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

/** Arguments before the first flag are inputs. The rest go to `millrace run`. */
async function countWords(args) {
  const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
  const [given, flags] = firstFlag < 0 ? [args, []] : [args.slice(0, firstFlag), args.slice(firstFlag)];
  const job = join(root, "jobs/word-count");
  const inputs = given.length > 0 || flags.includes("--input") ? given : [join(job, "sample.txt")];
  const output = join(root, "output/word-count");
  const sources = inputs.flatMap((input) => ["--input", input]);
  const places = [...sources, "--output", output, "--work-dir", join(root, ".millrace")];
  node("dist/lib/cli.js", ["run", job, ...places, "--overwrite", ...flags], { cwd: callersFolder });

  const commonest = [];
  let distinct = 0;
  const parts = readdirSync(output).filter((name) => name.startsWith("part-"));
  for (const part of parts.sort()) {
    for await (const line of createInterface({ input: createReadStream(join(output, part)) })) {
      const [word, count] = line.split("\t");
      distinct++;
      if (Number(count) <= (commonest[WORDS_SHOWN - 1]?.count ?? 0)) continue;
      commonest.push({ word, count: Number(count) });
      commonest.sort((a, b) => b.count - a.count).splice(WORDS_SHOWN);
    }
  }
  console.log(`\nThe commonest of ${distinct} different words (all are in ${relative(callersFolder, output)}):`);
  // Control characters in the input must not reach the terminal.
  for (const { word, count } of commonest) console.log(`${word.replace(/\p{Cc}/gu, "\ufffd")}\t${count}`);
}

const vitest = (project) => (args) => node("node_modules/vitest/vitest.mjs", ["run", "--project", project, ...args]);
const TASKS = {
  start: countWords,
  test: vitest("main"),
  "test:servers": vitest("servers"),
  bench: (args) => node("test/bench/index.mjs", args),
  build() {},
};

const [task, ...args] = process.argv.slice(2);
if (!isInstalled()) {
  execute("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
}
node("build/build.mjs");
await TASKS[task](args);
