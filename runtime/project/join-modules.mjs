// Joins the compiled modules into the few files of dist/lib/, which is what the package runs. A process starts sooner,
// and V8 folds constants and calls within one file. The separate modules stay in dist/ for tests and for their types.
import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { rolldown } from "rolldown";

/** The files that every run loads. A module goes to the first that names it, or names a module that imports it. */
const CHUNKS = [
  // What the command, before it forks its task processes, shares with them.
  {
    name: "early",
    test: /(runtime.(errors|project.package-info|storage.location|formats.files.member|tasks.pool.messages)|dsl.(counters|duration))\.js$/,
  },
  // What a task's records pass through.
  { name: "engine", test: /dist.(dsl|runtime.(codec|shuffle|tasks.(?!pool)|formats.(text|key-value|csv|jsonl)\W))/ },
  { name: "load", test: /runtime.(project.bundle|tasks.pool.failure)\.js$/ },
  // The command up to that fork, and after it.
  { name: "command", test: /runtime.cli.commands.run\.js$/ },
  { name: "run", test: /runtime.run.run-folder\.js$/ },
];
/** Packages that are joined too, since loading their hundreds of files would take longer than a small job. */
const JOINED_PACKAGES = ["kysely"];
/** Programs that are forked or preloaded, and found by their names. */
const PROGRAM = /(-main|watchdog)\.ts$/;

/**
 * Moves a chunk's code into a function. V8 takes a module's own functions and classes for variables, and checks one at
 * each use; those of a function it knows for constants.
 */
function enclose(code) {
  const [, imports, body, names] = /^((?:import .*\n)*)([\s\S]*)\nexport \{([^}]*)\};\s*$/.exec(code);
  const variable = names
    .match(/[\w$]+/g)
    .find((name) => body.split("\nlet ").some((rest) => /^[\w$]+/.exec(rest)?.[0] === name));
  if (variable) throw new Error(`${variable} changes, so no other chunk may import it from the engine.`);
  return `${imports}export const {${names}} = (() => {\n${body}\nreturn {${names}};\n})();\n`;
}

/** `sources` are the paths of the source files within `root`. */
export async function joinModules(root, sources) {
  const dist = join(root, "dist");
  const lib = join(dist, "lib");
  const { name, exports, bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const entries = Object.entries(exports).filter(([, target]) => target.types);
  const modules = sources.map((path) => `./dist/${path.replaceAll("\\", "/").replace(/ts$/, "js")}`);
  const moduleOf = ({ types }) => types.replace(/d\.ts$/, "js");

  const input = { [basename(bin[name], ".js")]: join(dist, "runtime/cli/main.js") };
  for (const [index, module] of modules.entries()) {
    if (PROGRAM.test(sources[index])) input[basename(module, ".js")] = join(root, module);
    for (const [, target] of entries) {
      const match = new RegExp(`^${moduleOf(target).replace("*", "([^/]+)")}$`).exec(module);
      if (match) input[basename(target.default.replace("*", match[1]), ".js")] = join(root, module);
    }
  }

  const bundle = await rolldown({
    input,
    platform: "node",
    external: (id) => !id.startsWith(".") && !isAbsolute(id) && !JOINED_PACKAGES.includes(id),
    preserveEntrySignatures: "allow-extension",
    checks: { ineffectiveDynamicImport: false },
    plugins: [{ name: "enclose", renderChunk: (code, chunk) => (chunk.name === "engine" ? enclose(code) : code) }],
  });
  rmSync(lib, { recursive: true, force: true });
  await bundle.write({
    dir: lib,
    chunkFileNames: "[name]-[hash].js",
    minifyInternalExports: false,
    comments: { jsdoc: false },
    codeSplitting: { groups: CHUNKS },
  });
  await bundle.close();
  for (const joined of JOINED_PACKAGES) {
    copyFileSync(join(root, "node_modules", joined, "LICENSE"), join(lib, `${joined}.LICENSE`));
  }
  chmodSync(join(root, bin[name]), 0o755);

  // A job's bundle is linked to the copy that loads it, through one of these.
  const describe = (folder, pathOf) => {
    const own = Object.fromEntries(entries.map(([entry, target]) => [entry, pathOf(target)]));
    const manifest = { name, type: "module", exports: { ...own, "./package.json": "./package.json" } };
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  };
  describe(dist, (target) => moduleOf(target).replace("dist/", ""));
  describe(lib, (target) => target.default.replace("dist/lib/", ""));
}
