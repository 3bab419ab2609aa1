/** Makes a project in a new or an existing folder. It adds what is missing, and replaces nothing. */
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { createFile, manifest, messageOf, packageRoot, readIfPresent, shownPath, UsageError } from "../base/index.js";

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
const SCRIPTS = {
  start: `millrace run ${EXAMPLE} --input ${EXAMPLE}/sample.txt --output output/word-count --overwrite && millrace cat output/word-count`,
  generate: "millrace generate",
  test: "vitest run",
};

type Section = Record<string, string>;

interface PackageJson {
  scripts?: Section;
  dependencies?: Section;
  devDependencies?: Section;
}

export interface InitReport {
  readonly created: readonly string[];
  /** Files that were there already, and are unchanged. */
  readonly kept: readonly string[];
  /** What package.json gained, such as `dependencies.zod`. */
  readonly added: readonly string[];
}

export function initProject(folder: string): InitReport {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${shownPath(folder)} is not a folder.`);
  const packageFile = join(folder, "package.json");
  const isNew = !existsSync(packageFile);
  const name =
    basename(folder)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .replace(/^-|-$/g, "") || "jobs";
  createFile(packageFile, `${JSON.stringify({ name, private: true, type: "module" }, null, 2)}\n`);
  const added = completePackage(packageFile);

  const created = isNew ? [packageFile] : [];
  // Another job of the same name must not be mixed with the example's files.
  const kept = existsSync(join(folder, EXAMPLE, "job.ts")) ? [join(folder, EXAMPLE)] : [];
  const copies = [...CONTAINER_FILES, ...(kept.length > 0 ? [] : filesUnder(EXAMPLE))];
  const files: [string, string | Buffer][] = [
    ["tsconfig.json", `${JSON.stringify(TSCONFIG, null, 2)}\n`],
    [".gitignore", GITIGNORE],
    ...copies.map((path): [string, Buffer] => [path, readFileSync(join(packageRoot, path))]),
  ];
  for (const [path, content] of files)
    (createFile(join(folder, path), content) ? created : kept).push(join(folder, path));
  return { created, kept, added: isNew ? [] : added };
}

function filesUnder(folder: string): string[] {
  return readdirSync(join(packageRoot, folder), { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => !path.includes(".millrace") && statSync(join(packageRoot, path)).isFile())
    .sort();
}

function completePackage(file: string): string[] {
  const text = readFileSync(file, "utf8");
  const json = parsePackage(text, file);
  const known = { ...json.dependencies, ...json.devDependencies };
  const scripts = { ...json.scripts };
  if (scripts.test?.includes("no test specified")) delete scripts.test;
  const { typescript, vitest } = manifest.devDependencies;
  const wanted: [keyof PackageJson, Section, Section][] = [
    ["scripts", SCRIPTS, scripts],
    ["dependencies", { millrace: ownSpecifier(), zod: manifest.peerDependencies.zod }, known],
    ["devDependencies", { "@types/node": manifest.dependencies["@types/node"], typescript, vitest }, known],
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
