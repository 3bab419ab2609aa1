// Moves the code of each large chunk into a function, in a script of its own, and leaves a module that calls it. A script
// can be run from V8's code cache. V8 also takes a module's own functions and classes for variables, and checks one at
// each use; those of a function it knows for constants.
import { parseAst } from "rolldown/parseAst";

/** Below this, reading two more files costs more than compiling. */
const MIN_CHARS = 12_000;

/** Each node within `node`, and whether a function holds it. */
function* nodesIn(node, inFunction = false) {
  yield [node, inFunction];
  for (const child of Object.values(node).flat())
    if (typeof child?.type === "string") yield* nodesIn(child, inFunction || node.type.includes("Function"));
}

/** The names that a chunk exports and may assign to later, which a copy would miss. */
function variablesOf({ body }) {
  const declared = body
    .filter(({ type, kind }) => type === "VariableDeclaration" && kind === "let")
    .flatMap(({ declarations }) => declarations.map(({ id }) => id.name));
  return body
    .filter(({ type }) => type === "ExportNamedDeclaration")
    .flatMap(({ specifiers }) => specifiers.filter(({ local }) => declared.includes(local.name)))
    .map(({ exported }) => exported.name);
}

function importsItself(chunk, chunks) {
  const reached = new Set(chunk.imports);
  for (const name of reached) for (const next of chunks[name]?.imports ?? []) reached.add(next);
  return reached.has(chunk.fileName);
}

/** The module and the script. Undefined for a chunk that only a module can be. */
function split({ code, fileName }, runner, treeOf) {
  const tree = treeOf(fileName);
  const [imports, imported, exported, edits] = [[], [], [], []];
  for (const node of tree.body) {
    if (node.type === "ImportDeclaration") {
      const variables = variablesOf(treeOf(node.source.value.replace("./", "")));
      if (node.specifiers.some((specifier) => variables.includes(specifier.imported?.name))) return undefined;
      imports.push(code.slice(node.start, node.end));
      imported.push(...node.specifiers.map(({ local }) => local.name));
    } else if (node.type === "ExportNamedDeclaration" && !node.declaration && !node.source) {
      exported.push(...node.specifiers.map(({ local, exported }) => [local.name, exported.name]));
    } else if (node.type.startsWith("Export")) return undefined;
    else continue;
    edits.push([node.start, node.end, ""]);
  }
  if (variablesOf(tree).length > 0) return undefined;
  for (const [node, inFunction] of nodesIn(tree)) {
    if (!inFunction && (node.type === "AwaitExpression" || node.await)) return undefined;
    if (node.type === "ImportExpression") edits.push([node.start, node.start + "import".length, "$import"]);
    if (node.type === "MetaProperty" && node.meta.name === "import") edits.push([node.start, node.end, "$meta"]);
  }
  edits.sort(([a], [b]) => a - b);
  const pieces = edits.map(([start, , text], index) => code.slice(edits[index - 1]?.[1] ?? 0, start) + text);
  const body = pieces.join("") + code.slice(edits.at(-1)?.[1]);
  const script = [
    `(function ($imports, $import, $meta) { "use strict"; const { ${imported} } = $imports;`,
    body,
    `return [${exported.map(([local]) => local)}];\n})\n`,
  ];
  const module = [
    `import { runScript as $run } from "./${runner}";`,
    ...imports,
    `const $exports = $run(import.meta.filename.replace(/js$/, "script.js"))({ ${imported} }, (name) => import(name), import.meta);`,
    ...exported.map(([, name], index) => `const $${index} = $exports[${index}]; export { $${index} as ${name} };`),
  ];
  return { module: module.join("\n"), script: script.join("\n") };
}

/** `runner` is the name of the chunk that exports `runScript`. The build fails unless those in `required` are enclosed. */
export function encloseChunks({ runner, required }) {
  return {
    name: "enclose-chunks",
    generateBundle(_, chunks) {
      const all = Object.values(chunks).filter(({ type }) => type === "chunk");
      const codes = new Map(all.map(({ fileName, code }) => [fileName, code]));
      const trees = new Map();
      const treeOf = (name) => trees.get(name) ?? trees.set(name, parseAst(codes.get(name) ?? "")).get(name);
      const { fileName: runnerFile } = all.find(({ name }) => name === runner);
      for (const chunk of all) {
        const fits = chunk.code.length >= MIN_CHARS && chunk.name !== runner && !chunk.isEntry;
        const parts = fits && !importsItself(chunk, chunks) && split(chunk, runnerFile, treeOf);
        if (parts) {
          this.emitFile({ type: "asset", fileName: chunk.fileName.replace(/js$/, "script.js"), source: parts.script });
          chunk.code = parts.module;
        } else if (required.includes(chunk.name)) {
          throw new Error(
            `The chunk ${chunk.name} is in a cycle, awaits as it loads, or shares a variable that changes.`,
          );
        }
      }
    },
  };
}
