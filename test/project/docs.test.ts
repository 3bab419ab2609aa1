/**
 * Compiles every ```ts block of the README and of docs/.
 *
 * A comment such as `// jobs/NAME/mapper.ts` starts a file, and one block may hold several. A page's files make one
 * project, in which each job is generated, with scaffolds for the functions that the page leaves out. Files of an
 * example job that the page leaves out come from jobs/. A block with no such comment is a module of its own.
 *
 * A page that has a ```console block which starts with `$ cat` also has all its console blocks played, in that project.
 * `cat NAME` makes an input. `cat FOLDER/GLOB` and `millrace …` must print what the page shows.
 */
import { execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { selectFolders } from "../../runtime/project/folders.js";
import { generate } from "../../runtime/project/generate.js";
import { typeCheck } from "../../runtime/project/type-check.js";
import { makeFolder, writeFiles } from "../support/project.js";
import { millrace } from "../support/run.js";

const BLOCK = /^( *)```(?:ts|typescript)\n(.*?)^\1```/gms;
const SESSION = /^```console\n(.*?)^```/gms;
const FILE_COMMENT = /^\/\/ ([\w./-]+\.ts)\b/;

const pages = [
  "README.md",
  ...readdirSync(join(packageRoot, "docs"), { recursive: true }).map((name) => join("docs", name)),
]
  .filter((page) => page.endsWith(".md") && existsSync(join(packageRoot, page)))
  .map((page) => ({ page, text: readFileSync(join(packageRoot, page), "utf8") }));

/** A file that a page shows again is another version of it, and is compiled beside the first. */
function filesOf(text: string): Record<string, string> {
  const files: Record<string, string> = {};
  for (const [index, [, indent, block]] of [...text.matchAll(BLOCK)].entries()) {
    for (const source of block.replace(new RegExp(`^${indent}`, "gm"), "").split(/^(?=\/\/ [\w./-]+\.ts\b)/m)) {
      const name = FILE_COMMENT.exec(source)?.[1] ?? `block-${index + 1}.ts`;
      files[name in files ? name.replace(/\.ts$/, `.${index + 1}.ts`) : name] = `${source}\nexport {};\n`;
    }
  }
  return files;
}

/** The example jobs that a page's code names, and does not declare itself. */
function examplesOf(files: Record<string, string>): string[] {
  const code = Object.entries(files).flat().join("\n");
  return readdirSync(join(packageRoot, "jobs")).filter(
    (name) => code.includes(`/${name}/`) && !(`jobs/${name}/job.ts` in files),
  );
}

const withCode = pages
  .map(({ page, text }) => ({ page, files: filesOf(text) }))
  .filter(({ files }) => Object.keys(files).length > 0);
const root = makeFolder();
let problems: string[];

beforeAll(async () => {
  symlinkSync(join(packageRoot, "node_modules"), join(root, "node_modules"), "junction");
  const paths = withCode.flatMap(({ page, files }) => {
    for (const name of examplesOf(files))
      cpSync(join(packageRoot, "jobs", name), join(root, page, "jobs", name), { recursive: true });
    writeFiles(join(root, page), files);
    return Object.keys(files).map((name) => join(root, page, name));
  });
  const folders = selectFolders([root]);
  const generated = await generate(folders, { typeCheck: false });
  const wirings = folders.map(({ path }) => join(path, "generated/index.ts")).filter(existsSync);
  problems = [...generated.problems, ...typeCheck([...paths, ...wirings])];
});

test.each(withCode.map(({ page }) => page))("the code in %s compiles", (page) => {
  expect(problems.filter((problem) => problem.includes(`/${page}/`))).toEqual([]);
});

const played = pages.filter(({ text }) => text.includes("```console\n$ cat "));

test.each(played)("the commands in $page print what it shows", async ({ page, text }) => {
  const cwd = join(root, page);
  for (const turn of [...text.matchAll(SESSION)].flatMap(([, session]) => session.split(/^\$ /m).slice(1))) {
    const [command, ...lines] = turn.split("\n");
    const [program, ...args] = command.split(" ").map((word) => word.replace(/^'(.*)'$/, "$1"));
    const shown = lines.join("\n");
    if (program === "millrace") {
      const { status, stdout, stderr } = await millrace(args, { cwd });
      expect({ status, stdout }, `${command}\n${stderr}`).toEqual({ status: 0, stdout: shown });
    } else if (args[0].includes("/")) expect(execSync(command, { cwd, encoding: "utf8" }), command).toBe(shown);
    else writeFiles(cwd, { [args[0]]: shown });
  }
});

test("no error falls outside a page", () => {
  expect(problems.filter((problem) => !withCode.some(({ page }) => problem.includes(`/${page}/`)))).toEqual([]);
});

test("every link between pages leads to a file", () => {
  const broken = pages.flatMap(({ page, text }) =>
    [...text.replace(/```.*?```|`[^`\n]*`/gs, "").matchAll(/\]\((?!\w+:|#)([^)#]+)/g)]
      .map(([, target]) => normalize(join(dirname(page), target)))
      .filter((target) => !existsSync(join(packageRoot, target)))
      .map((target) => `${page} -> ${target}`),
  );
  expect(broken).toEqual([]);
});
