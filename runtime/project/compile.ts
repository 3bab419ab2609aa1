/** The only code that calls esbuild. */
import { readFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { basename, dirname, join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildFailure, type BuildOptions, build, type Message, type Plugin, transform } from "esbuild";
import { readIfPresent, shownPath, UsageError } from "../base/index.js";
import { LINKED_PACKAGES, LOCATE_FILE, type PackageFile } from "../job/index.js";
import { toFactory } from "./module-factory.js";

const ENTRY = "millrace-entry.ts";
/** CommonJS dependencies call `require`, which an ES module lacks. */
const REQUIRE =
  'import { createRequire as millraceCreateRequire } from "node:module"; const require = millraceCreateRequire(import.meta.url);';

export interface Compiled {
  readonly code: string;
  /** The absolute path of every file that went in. */
  readonly inputs: readonly string[];
  /** The packages that the code imports as it loads. */
  readonly packages: readonly string[];
}

export interface CompileOptions {
  /** The packages to leave out. */
  readonly external: readonly string[] | "all";
  readonly firstLine?: string;
}

/**
 * Bundles `entry`, the text of a module in `folder`, into a module whose default export is a `ModuleFactory`.
 * `modules` is the part of it that is not packages. The same files give the same bytes from any working directory.
 */
export async function compile(
  folder: string,
  entry: string,
  options: CompileOptions,
): Promise<Compiled & { modules: string }> {
  const common = packageOptions(options.external);
  const own = await bundle(folder, {
    ...common,
    stdin: { contents: entry, resolveDir: folder, sourcefile: ENTRY, loader: "ts" },
    banner: { js: " " },
    plugins: [LEAVE_PACKAGES_OUT],
  });
  // Standing in for a real file, the factory imports CommonJS packages by the rules of that file's package.json.
  const host = own.inputs.find((path) => dirname(path) === folder) as string;
  const contents = toFactory(own.code);
  const factory: Plugin = {
    name: "factory",
    setup: (builder) =>
      builder.onLoad({ filter: /\.[cm]?[jt]s$/ }, ({ path }) =>
        path === host ? { contents, loader: "js" } : undefined,
      ),
  };
  const joining: BuildOptions = {
    ...common,
    entryPoints: [host],
    banner: { js: `${options.firstLine ?? ""}\n${REQUIRE}` },
    sourceRoot: `${pathToFileURL(folder).href}/`,
  };
  let whole = await bundle(folder, { ...joining, plugins: [factory] });
  // Reading every file of every package is slow, so it is done only where one may ask for its place.
  if (OWN_PLACE.test(whole.code.replace(REQUIRE, "")))
    whole = await bundle(folder, { ...joining, plugins: [factory, LOCATE_PACKAGES] });
  return { ...whole, modules: own.code, inputs: [...new Set([...own.inputs, ...whole.inputs])] };
}

/** Compiles one TypeScript module, and none of its imports. */
export async function toCommonJs(source: string): Promise<string> {
  return (await transform(source, { loader: "ts", format: "cjs" })).code;
}

/** The code that `entry` leads to, without comments, types or layout, and its packages' versions. Only for comparing. */
export async function compileBare(folder: string, entry: string, external: readonly string[]): Promise<string> {
  const stdin = { contents: entry, resolveDir: folder, sourcefile: ENTRY, loader: "ts" } as const;
  const { code, inputs } = await bundle(folder, {
    ...packageOptions(external),
    stdin,
    sourcemap: false,
    minifyWhitespace: true,
  });
  // A new version of a package may differ only in the data files that it reads.
  const manifests = inputs.flatMap((path) => {
    const file = IN_PACKAGE.exec(path.replaceAll(sep, "/"))?.[3];
    return file === undefined ? [] : join(path.slice(0, -file.length), "package.json");
  });
  return code + JSON.stringify([...new Set(manifests)].map((path) => JSON.parse(readIfPresent(path) ?? "{}").version));
}

function packageOptions(external: CompileOptions["external"]): BuildOptions {
  return {
    packages: external === "all" ? "external" : "bundle",
    external: [...LINKED_PACKAGES, ...(external === "all" ? [] : external)],
  };
}

/** Installed packages are evaluated once a process, and so are joined to the job's own modules in a second pass. */
const LEAVE_PACKAGES_OUT: Plugin = {
  name: "leave-packages-out",
  setup(builder) {
    builder.onResolve({ filter: /^[^./]/ }, async ({ path, pluginData, ...how }) => {
      if (pluginData || how.kind === "require-call") return undefined;
      const found = await builder.resolve(path, { ...how, pluginData: true });
      return !found.external && found.path.split(sep).includes("node_modules")
        ? { path: found.path, external: true }
        : undefined;
    });
  },
};

const OWN_PLACE = /\b(__dirname|__filename|import\.meta\.(url|dirname|filename))\b/;
const IN_PACKAGE = /^.*?\/((?:node_modules\/.*?)??node_modules\/((?:@[^/]+\/)?[^/]+))\/((?:(?!node_modules\/).)*)$/;

/** Makes `__dirname` and its kin, in a package's file, lead to where that package is installed when the job runs. */
const LOCATE_PACKAGES: Plugin = {
  name: "locate-packages",
  setup(builder) {
    builder.onLoad({ filter: /node_modules.*\.[cm]?js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const [, home, name, file] = IN_PACKAGE.exec(path.replaceAll(sep, "/")) ?? [];
      if (file === undefined || !OWN_PLACE.test(source)) return undefined;
      const { version } = JSON.parse(readIfPresent(join(path.slice(0, -file.length), "package.json")) ?? "{}");
      const wanted = JSON.stringify({ name, version, home, file } satisfies PackageFile);
      const { code } = await transform(source, {
        banner: `var millraceFile = globalThis[Symbol.for("${LOCATE_FILE.description}")](${wanted});`,
        define: {
          __dirname: "millraceFile.dirname",
          __filename: "millraceFile.filename",
          "import.meta.dirname": "millraceFile.dirname",
          "import.meta.filename": "millraceFile.filename",
          "import.meta.url": "millraceFile.url",
        },
        sourcefile: basename(path),
        sourcemap: "inline",
        logLevel: "silent",
      });
      return { contents: code, loader: "js" };
    });
  },
};

async function bundle(folder: string, options: BuildOptions): Promise<Compiled> {
  const { outputFiles, metafile, warnings } = await build({
    sourcemap: "inline",
    ...options,
    absWorkingDir: folder,
    outfile: join(folder, "bundle.mjs"),
    write: false,
    bundle: true,
    metafile: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    logLevel: "silent",
  }).catch((error: Partial<BuildFailure>) => {
    if (!error.errors) throw error;
    throw new UsageError(error.errors.map((message) => describe(message, folder)).join("\n"));
  });
  const unwired = warnings.filter((warning) => warning.id === "import-is-undefined" && isInWiring(warning));
  if (unwired.length > 0) throw new UsageError(unwired.map((message) => describe(message, folder)).join("\n"));
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  const needed = imports.filter(({ path, kind }) => kind === "import-statement" && !isBuiltin(path));
  return {
    code: outputFiles[0].text,
    inputs: Object.keys(metafile.inputs)
      .filter((path) => path !== ENTRY)
      .map((path) => resolve(folder, path)),
    packages: needed.map(({ path }) => path.split("/", path.startsWith("@") ? 2 : 1).join("/")),
  };
}

function isInWiring({ location }: Message): boolean {
  return location?.file.endsWith("generated/index.ts") ?? false;
}

/** What goes wrong in generated wiring is a mistake in the file that it imports, so the message names that file. */
function describe(message: Message, folder: string): string {
  const { text, location } = message;
  const file = resolve(folder, location?.file ?? "");
  if (isInWiring(message)) {
    const missing = /^Could not resolve "(\.\.\/.*)\.js"/.exec(text)?.[1];
    if (missing)
      return `${shownPath(resolve(file, "..", `${missing}.ts`))} is missing. Run \`millrace generate\` to scaffold it.`;
    const module = /matching export in "(.*?)"/.exec(text)?.[1];
    const name = /[Ii]mport "(\w+)"/.exec(text)?.[1];
    if (module && name) return `${shownPath(resolve(folder, module))} must export a function named ${name}.`;
  }
  const place = location ? `${shownPath(file)}:${location.line}:${location.column + 1}: ` : "";
  return `${place}${text}${text.includes('".node" files') ? ". Name its package in the job's `external`." : ""}`;
}
