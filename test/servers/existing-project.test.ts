/** The packed tarball in a CommonJS service that has path aliases, an old TypeScript and an old zod. It needs npm's registry. */
import { existsSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { makeFolder, writeFiles } from "../support/project.js";
import { installCondaProgram } from "./support/install.js";
import { pack, shell } from "./support/shell.js";

const SOURCES = {
  "src/schema.ts": `import * as z from "zod";
export const Note = z.object({ id: z.int().positive(), text: z.string().transform((text) => text.trim()).pipe(z.string()) });`,
  "src/tokens.ts": `import { get_encoding } from "tiktoken";
export const tokensIn = (text: string): number => get_encoding("gpt2").encode(text).length;`,
  "src/jobs/tokens/job.ts": `import { defineJob, from, to } from "millrace";
import * as z from "zod";
import { Note } from "../../schema";
export default defineJob({ name: "tokens", input: from.csv({ value: Note }), output: to.jsonl({ key: z.int(), value: z.int() }) });`,
  "src/jobs/tokens/mapper.ts": `import { tokensIn } from "@/tokens";
import type { Mapper } from "./generated/types";
export const map: Mapper = (_, { id, text }, ctx) => ctx.emit(id, tokensIn(text));`,
  "src/jobs/aliased/job.ts": `import { defineJob, from, to } from "millrace";
import { Note } from "@/schema";
export default defineJob({ name: "aliased", input: from.csv({ value: Note }), output: to.csv({ value: Note }) });`,
  "src/jobs/longest/flow.ts": `import { defineFlow, from, to } from "millrace";
import { Note } from "../../schema";
export default defineFlow({
  name: "longest",
  input: from.csv({ value: Note }),
  build: (notes) => notes.groupBy("text").aggregate((a) => ({ last: a.max("id") })).write(to.parquet()),
});`,
  "src/main.ts": `import { run } from "millrace/runtime";
import flow from "./jobs/longest/flow";
import job from "./jobs/tokens/job";
async function main(): Promise<void> {
  for await (const { key, value } of (await run({ job, input: "notes.csv" })).output) console.log(key + value);
  const { output } = await run({ job: flow, input: "notes.csv", output: "longest", overwrite: true });
  for await (const { text, last } of output) console.log(text, last);
}
// @ts-expect-error
export const madeUp = () => run({ job, input: "notes.csv", reducer: 3 });
void main();`,
  "notes.csv": "id,text\n40, hello world \n",
};
const PRINTED = "42\nhello world 40\n";

const TSCONFIG = {
  target: "ES2020",
  strict: true,
  skipLibCheck: true,
  esModuleInterop: true,
  rootDir: "src",
  outDir: "dist",
};
const RESOLUTIONS = {
  "tsconfig.json": { module: "commonjs", moduleResolution: "node" },
  "tsconfig.nodenext.json": { module: "nodenext", noEmit: true },
};

/** The lowest versions that the docs promise, and some that are common. */
const PROJECTS = [
  { manager: "npm", zod: "4.0.0", typescript: "5.4.5" },
  { manager: "pnpm", zod: "4.1.13", typescript: "5.7.3" },
];

let tarball: string;
beforeAll(async () => {
  tarball = await pack();
});

describe.concurrent.each(PROJECTS)("under $manager, with zod $zod", ({ manager, zod, typescript }) => {
  const project = makeFolder(SOURCES);
  const bin = (name: string, ...args: string[]) => shell(project, join(project, "node_modules/.bin", name), ...args);

  beforeAll(async () => {
    const dependencies = { millrace: `file:${tarball}`, zod, tiktoken: "1.0.22", "better-sqlite3": "13.2.0" };
    const devDependencies = { typescript, vitest: "^4.1.12", tsx: "^4.23.0", "@types/node": "^20.19.0" };
    writeFiles(project, { "package.json": JSON.stringify({ name: "service", dependencies, devDependencies }) });
    for (const [name, options] of Object.entries(RESOLUTIONS)) {
      const compilerOptions = { ...TSCONFIG, ...options, paths: { "@/*": ["./src/*"] } };
      writeFiles(project, { [name]: JSON.stringify({ compilerOptions }) });
    }
    const install =
      manager === "npm" ? ["npm", "install"] : ["npx", "--yes", "pnpm@10", "install", "--strict-peer-dependencies"];
    await shell(project, install[0], ...install.slice(1), "--ignore-scripts");
    await bin("millrace", "init", "--no-install");
    await bin("millrace", "generate");
  });

  test.sequential("init adds the example beside the service's code, and no container files", () => {
    expect(existsSync(join(project, "src/jobs/word-count/job.ts"))).toBe(true);
    expect(existsSync(join(project, "Dockerfile"))).toBe(false);
  });

  test.sequential("the scaffolded test passes, though its job uses a path alias", async () => {
    expect(readFileSync(join(project, "src/jobs/aliased/job.test.ts"), "utf8")).toContain("testJob");
    expect(await bin("vitest", "run", "src")).toMatch(/Test Files +2 passed/);
  });

  test.sequential.each(Object.keys(RESOLUTIONS))("the project's own tsc passes with %s", async (config) => {
    expect(await bin("tsc", "-p", config)).toBe("");
  });

  test.sequential("the service runs its jobs from source, one of them on a package that reads its own files", async () => {
    expect(await bin("tsx", "src/main.ts")).toBe(PRINTED);
  });

  test.sequential("better-sqlite3 13 works on Node 22, and is refused on an older one", async () => {
    const node = await installCondaProgram("nodejs", "22", "node");
    const create =
      'require("better-sqlite3")("notes.db").exec("create table notes (id integer primary key); insert into notes values (7)")';
    await shell(project, node, "-e", create);
    writeFiles(project, {
      "copy.ts": `import { defineFlow, from, to } from "millrace"; import * as z from "zod";
        const value = z.object({ id: z.int() });
        export default defineFlow({ name: "copy", input: from.sql({ table: "notes", value }), build: (rows) => rows.write(to.csv()) });`,
    });
    const args = ["node_modules/millrace/dist/lib/cli.js", "run", "copy.ts", "--input", "notes.db"];
    expect(await shell(project, node, ...args)).toMatch(/id\s+7/);
    if (process.version.startsWith("v20."))
      await expect(shell(project, process.execPath, ...args)).rejects.toThrow("npm install better-sqlite3@12");
  });

  test.sequential("compiled and built, it runs in another folder with no sources, no generator and no cache", async () => {
    await expect(shell(project, "node", "dist/main.js")).rejects.toThrow("Run `millrace build`");
    expect(await bin("millrace", "build")).toContain("dist/millrace-bundles/tokens.mjs");
    writeFiles(project, { "src/tokens.ts": `${SOURCES["src/tokens.ts"]}\n// edited` });
    await expect(shell(project, "node", "dist/main.js")).rejects.toThrow("src/tokens.ts has changed");

    const deployed = makeFolder({ "notes.csv": SOURCES["notes.csv"] });
    for (const name of ["dist", "node_modules", "package.json"]) renameSync(join(project, name), join(deployed, name));
    rmSync(join(project, "src"), { recursive: true });
    const millrace = realpathSync(join(deployed, "node_modules/millrace"));
    for (const name of ["ts-morph", "esbuild"]) rmSync(join(millrace, "..", name), { recursive: true });
    const inProduction = (...args: string[]) => shell(deployed, "env", `TMPDIR=${makeFolder()}`, "node", ...args);
    expect(await inProduction("--enable-source-maps", "dist/main.js")).toBe(PRINTED);
    const command = [
      join(millrace, "dist/lib/cli.js"),
      "run",
      "dist/millrace-bundles/tokens.mjs",
      "-i",
      "notes.csv",
      "--sample",
      "1",
    ];
    expect(await inProduction(...command)).toContain('{"key":40,"value":2}');

    rmSync(realpathSync(join(deployed, "node_modules/tiktoken")), { recursive: true });
    await expect(inProduction(...command)).rejects.toThrow("Run `npm install tiktoken@1.0.22`");
  });
});
