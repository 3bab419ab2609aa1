/** Makes a project in a new or an existing folder. It adds what is missing, and replaces nothing. */

import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, normalize, relative, resolve, sep } from "node:path";
import {
  createFile,
  findPackage,
  manifest,
  messageOf,
  packageRoot,
  readIfPresent,
  shownPath,
  UsageError,
} from "../base/index.js";
import { jobsFolderIn } from "./folders.js";

const EXAMPLE = "jobs/word-count";
const CONTAINER_FILES = ["Dockerfile", ".dockerignore", "compose.yaml"];
const GITIGNORE = "node_modules/\n.millrace/\n/output/\n";
const TSCONFIG = {
  compilerOptions: {
    target: "ES2023",
    lib: ["ES2024"],
    module: "Preserve",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ["jobs"],
};

type Section = Record<string, string>;

interface PackageJson {
  scripts?: Section;
  dependencies?: Section;
  devDependencies?: Section;
}

/** A new project gets both. One that has a package.json gets only what is asked for. */
export interface InitOptions {
  /** A Dockerfile and a Compose file, for a fleet. */
  readonly docker?: boolean;
  /** vitest, a `test` script and the example's test. */
  readonly vitest?: boolean;
}

export interface InitReport {
  /** The example job's folder, from the project's. */
  readonly example: string;
  readonly created: readonly string[];
  /** Files that were there already, and are unchanged. */
  readonly kept: readonly string[];
  /** What package.json gained, such as `dependencies.zod`. */
  readonly added: readonly string[];
}

export function initProject(folder: string, options: InitOptions = {}): InitReport {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${shownPath(folder)} is not a folder.`);
  const packageFile = join(folder, "package.json");
  const isNew = !existsSync(packageFile);
  const { docker = isNew, vitest = isNew } = options;
  const name =
    basename(folder)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .replace(/^-|-$/g, "") || "jobs";
  createFile(packageFile, `${JSON.stringify({ name, private: true, type: "module" }, null, 2)}\n`);
  const example = relative(folder, join(jobsFolderIn(folder), basename(EXAMPLE))).replaceAll(sep, "/");
  const added = completePackage(packageFile, example, vitest);

  const created = isNew ? [packageFile] : [];
  // Another job of the same name must not be mixed with the example's files.
  const kept = existsSync(join(folder, example, "job.ts")) ? [join(folder, example)] : [];
  const isWanted = (path: string) => kept.length === 0 && (!path.endsWith(".test.ts") || hasVitest(folder));
  const copies = [...(docker ? CONTAINER_FILES : []), ...filesUnder(EXAMPLE).filter(isWanted)];
  const files: [string, string | Buffer][] = [
    ["tsconfig.json", `${JSON.stringify(TSCONFIG, null, 2)}\n`],
    [".gitignore", GITIGNORE],
    ...copies.map((path): [string, Buffer] => [
      path.replace(normalize(EXAMPLE), example),
      readFileSync(join(packageRoot, path)),
    ]),
  ];
  for (const [path, content] of files)
    (createFile(join(folder, path), content) ? created : kept).push(join(folder, path));
  return { example, created, kept, added: isNew ? [] : added };
}

/** Whether the project depends on it or, as in a monorepo, finds it installed. */
export function hasVitest(project: string): boolean {
  const file = join(project, "package.json");
  const { dependencies, devDependencies } = parsePackage(readFileSync(file, "utf8"), file);
  return "vitest" in { ...dependencies, ...devDependencies } || findPackage("vitest", [project]) !== undefined;
}

function filesUnder(folder: string): string[] {
  return readdirSync(join(packageRoot, folder), { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => !path.includes(".millrace") && statSync(join(packageRoot, path)).isFile())
    .sort();
}

function completePackage(file: string, example: string, withVitest: boolean): string[] {
  const text = readFileSync(file, "utf8");
  const json = parsePackage(text, file);
  const known = { ...json.dependencies, ...json.devDependencies };
  const scripts = { ...json.scripts };
  if (scripts.test?.includes("no test specified")) delete scripts.test;
  const { typescript, vitest, zod } = manifest.devDependencies;
  const start = `millrace run ${example} --input ${example}/sample.txt --output output/word-count --overwrite && millrace cat output/word-count`;
  const wanted: [keyof PackageJson, Section, Section][] = [
    ["scripts", { start, generate: "millrace generate", ...(withVitest && { test: "vitest run" }) }, scripts],
    ["dependencies", { millrace: ownSpecifier(), zod }, known],
    [
      "devDependencies",
      { "@types/node": manifest.dependencies["@types/node"], typescript, ...(withVitest && { vitest }) },
      known,
    ],
  ];
  const added: string[] = [];
  for (const [section, entries, present] of wanted) {
    for (const [name, value] of Object.entries(entries).filter(([name]) => !(name in present))) {
      json[section] = { ...json[section], [name]: value };
      added.push(`${section}.${name}`);
    }
  }
  if (added.length > 0) writeFileSync(file, `${JSON.stringify(json, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`);
  return added;
}

function parsePackage(text: string, file: string): PackageJson {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    throw new UsageError(`${shownPath(file)} is not JSON: ${messageOf(error)}`);
  }
}

/** The tarball, git URL or version from which the running Millrace was installed; or else its own folder. */
function ownSpecifier(): string {
  const installer = dirname(dirname(packageRoot));
  const file = join(installer, "package.json");
  const text = basename(dirname(packageRoot)) === "node_modules" ? readIfPresent(file) : undefined;
  const { dependencies, devDependencies } = parsePackage(text ?? "{}", file);
  const specifier = dependencies?.millrace ?? devDependencies?.millrace ?? `file:${packageRoot}`;
  return specifier.startsWith("file:") ? `file:${resolve(installer, specifier.slice("file:".length))}` : specifier;
}
