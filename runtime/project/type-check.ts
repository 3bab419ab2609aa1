/** Type-checks files and all that they import, against the running Millrace's own types. Never on the run path. */
import { basename, dirname, join, normalize, sep } from "node:path";
import { Project, type ResolutionHostFactory, ts } from "ts-morph";
import { findPackage, findUp, groupBy, packageRoot, shownPath } from "../base/index.js";
import { LINKED_PACKAGES } from "../job/index.js";

/** Where a project's tsconfig.json says nothing. */
const DEFAULTS: ts.CompilerOptions = { target: ts.ScriptTarget.ES2023, lib: ["lib.es2024.d.ts"] };

/** Whatever it says: imports resolve as the bundler resolves them, and a job's types rely on `strict`. */
const FIXED: ts.CompilerOptions = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  noPropertyAccessFromIndexSignature: false,
  isolatedDeclarations: false,
  declaration: false,
  composite: false,
  rootDir: undefined,
  outDir: undefined,
  declarationDir: undefined,
};

/** For each folder of generated code, the folder of its source. By default that is its parent. */
type Homes = ReadonlyMap<string, string>;

/** Returns each error as `file:line:column: message`. Files that share a tsconfig.json are checked together. */
export function typeCheck(files: readonly string[], homes: Homes = new Map()): string[] {
  const groups = groupBy(files, (file) => findUp(homes.get(dirname(file)) ?? dirname(file), "tsconfig.json"));
  return [...groups].flatMap(([config, group]) => checkTogether(group, config, homes));
}

function checkTogether(files: readonly string[], config: string | undefined, homes: Homes): string[] {
  const faults: ts.Diagnostic[] = [];
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (fault: ts.Diagnostic) => faults.push(fault) };
  const own = config === undefined ? undefined : ts.getParsedCommandLineOfConfigFile(config, {}, host);
  if (faults.length > 0) return faults.map(describe);
  const project = new Project({ compilerOptions: { ...DEFAULTS, ...own?.options, ...FIXED }, resolutionHost });
  const nodeTypes = findPackage("@types/node", [dirname(files[0]), packageRoot]);
  // Nothing imports ambient declarations, such as those that give an untyped package its types.
  const ambient = (own?.fileNames ?? []).filter((file) => file.endsWith(".d.ts"));
  if (nodeTypes) ambient.push(join(nodeTypes, "index.d.ts"));
  for (const file of [...files, ...ambient]) project.addSourceFileAtPath(file);
  const program = project.getProgram().compilerObject;
  const errors = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && !program.isSourceFileFromExternalLibrary(file))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  return withoutEchoes(errors, homes).map(describe);
}

const resolutionHost: ResolutionHostFactory = (host, options) => {
  const cache = ts.createModuleResolutionCache(process.cwd(), (name) => name);
  return {
    resolveModuleNames: (names, importer) =>
      names.map((name) => {
        const from = LINKED_PACKAGES.includes(name.split("/")[0]) ? join(packageRoot, "index.ts") : importer;
        return ts.resolveModuleName(name, from, options(), host, cache).resolvedModule;
      }),
  };
};

/** A mistake in a user's file can also fail its generated code, which would only distract. */
function withoutEchoes(errors: readonly ts.Diagnostic[], homes: Homes): ts.Diagnostic[] {
  const folderOf = (error: ts.Diagnostic) => normalize(dirname(error.file?.fileName ?? ""));
  const mistaken = new Set(errors.map(folderOf));
  const isEcho = (folder: string) =>
    basename(folder) === "generated" && mistaken.has(homes.get(folder) ?? dirname(folder));
  return errors.filter((error) => !isEcho(folderOf(error)));
}

function describe({ file, start = 0, messageText }: ts.Diagnostic): string {
  const message = ts.flattenDiagnosticMessageText(messageText, "\n");
  if (!file) return message;
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  return `${shownPath(file.fileName.replaceAll("/", sep))}:${line + 1}:${character + 1}: ${message}`;
}
