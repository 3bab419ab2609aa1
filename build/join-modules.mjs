// Joins the compiled modules into the few files of dist/lib/, which is what the package runs. A process starts sooner,
// and V8 folds constants and calls within one file. The separate modules stay in dist/ for tests and for their types.
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { rolldown } from "rolldown";

/** The folders that a task's records pass through. */
const ENGINE = "dsl|runtime/(codec|job|shuffle|task|formats/(text|key-value|csv|jsonl))";
/** Programs and what they load on demand, which are not on a record's path. */
const NOT_ENGINE = /(-main|call-sink|delivery-task)\.js$/;
const inside = (folders) => (id) => new RegExp(`/dist/(${folders})[/.]`).test(id.replaceAll("\\", "/"));

/** The files that every run loads. A module goes to the first that takes it, or takes a module that imports it. */
const CHUNKS = [
  // What the command, before it forks its task processes, shares with them.
  {
    name: "early",
    test: inside("runtime/(base|pool/messages|formats/shared/files/stored-file)|dsl/(counters|duration)"),
  },
  { name: "engine", test: (id) => inside(ENGINE)(id) && !NOT_ENGINE.test(id) },
  // The command up to that fork, and after it.
  { name: "command", test: inside("runtime/cli/commands/run") },
  { name: "run", test: inside("runtime/api/submit-and-drive") },
];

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
  // The bundler exports `a$1 as a` where two modules declare one name.
  const members = names.replace(/([\w$]+) as ([\w$]+)/g, "$2: $1");
  const exported = names.replace(/[\w$]+ as /g, "");
  return `${imports}export const {${exported}} = (() => {\n${body}\nreturn {${members}};\n})();\n`;
}

/**
 * Points each import of a folder's index at the file that declares the name. Otherwise a chunk that needs one name
 * would take the whole folder with it.
 */
function bypassIndexes(code, id) {
  return code.replace(/^(import|export) \{([^}]*)\} from "(\.\.[./]*\w+\/)index\.js";/gm, (_, verb, names, folder) => {
    const index = readFileSync(join(dirname(id), folder, "index.js"), "utf8");
    const statementFor = (item) => {
      const [name] = item.trim().split(" ");
      const file = new RegExp(`^export (?:\\{[^}]*\\b${name}\\b[^}]*\\}) from "(.*)"`, "m").exec(index)?.[1];
      return `${verb} {${item}} from "${folder}${file ?? "index.js"}";`;
    };
    return names
      .split(",")
      .filter((item) => item.trim())
      .map(statementFor)
      .join("");
  });
}

/** A module that moves into or out of the engine's chunk changes the speed of every job, and nothing else would tell. */
function checkEngine(held) {
  const hot = ["codec/binary-writer", "formats/shared/lines/line-reader", "shuffle/map/key-table", "task/calls"];
  const missing = hot.filter((path) => !held.some(inside(`runtime/${path}`)));
  const strays = held.filter(inside("runtime/(pool|ledger|schedule|project|formats/(sql|parquet))"));
  if (missing.length + strays.length > 0)
    throw new Error(`The engine's chunk lacks [${missing}], or holds [${strays}].`);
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
    external: (id) => !id.startsWith(".") && !isAbsolute(id),
    preserveEntrySignatures: "allow-extension",
    checks: { ineffectiveDynamicImport: false },
    plugins: [
      { name: "bypass-indexes", transform: bypassIndexes },
      { name: "enclose", renderChunk: (code, chunk) => (chunk.name === "engine" ? enclose(code) : code) },
    ],
  });
  rmSync(lib, { recursive: true, force: true });
  const { output } = await bundle.write({
    dir: lib,
    chunkFileNames: "[name]-[hash].js",
    minifyInternalExports: false,
    comments: { jsdoc: false },
    codeSplitting: { groups: CHUNKS },
  });
  await bundle.close();
  checkEngine(output.find((chunk) => chunk.name === "engine").moduleIds);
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
