/** Turns declarations into the text of a file, through ts-morph. */
import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import type * as Morph from "ts-morph";
import { commentText, identifiersIn, mentions } from "./names.js";

const LINE_WIDTH = 120;
let project: Morph.Project | undefined;

/** Loading it takes longer than a small run, so that waits until a file has to be printed. */
let morph = (): typeof Morph => createRequire(import.meta.url)("ts-morph");

/** For a caller that has a quicker `require`. */
export function requireWith(require: (name: string) => unknown): void {
  let loaded: typeof Morph | undefined;
  morph = () => (loaded ??= require("ts-morph") as typeof Morph);
}

/** What a file may import from one module. Only the names that it uses are written. */
export interface Import {
  readonly from: string;
  readonly default?: string;
  readonly namespace?: string;
  /** Each is `name` or `name as alias`. */
  readonly values?: readonly string[];
  readonly types?: readonly string[];
  readonly typeOnly?: boolean;
}

/** A first line with a digest of what was printed and of the result, by which a file is known to be up to date. */
export interface SignedHeader {
  lineOf(digest: string): string;
  /** The file's present text. */
  readonly present?: string;
}

export type Header = string | SignedHeader;

/** A structure of ts-morph, with the name of its kind. */
export type Statement =
  | string
  | ({ readonly kind: "Function" } & Omit<Morph.FunctionDeclarationStructure, "kind">)
  | ({ readonly kind: "VariableStatement" } & Omit<Morph.VariableStatementStructure, "kind">)
  | ({ readonly kind: "TypeAlias" } & Omit<Morph.TypeAliasDeclarationStructure, "kind">)
  | ({ readonly kind: "ImportDeclaration" } & Omit<Morph.ImportDeclarationStructure, "kind">);
export type Parameter = readonly [name: string, type: string];

/** Marks a parameter that the body leaves unused, as compilers and linters want. */
export function parameterName(name: string, body: readonly string[]): string {
  return mentions(body.join("\n"), name) ? name : `_${name}`;
}

export function functionOf(
  name: string,
  parameters: readonly Parameter[],
  returnType: string,
  body: readonly string[],
): Statement {
  return {
    kind: "Function",
    name,
    parameters: parameters.map(([name, type]) => ({ name: parameterName(name, body), type })),
    returnType,
    statements: body.join("\n"),
  };
}

export function constantOf(name: string, initializer: string, exported?: { type?: string; doc?: string }): Statement {
  return {
    kind: "VariableStatement",
    declarationKind: "const" as Morph.VariableDeclarationKind,
    isExported: exported !== undefined,
    docs: exported?.doc ? [commentText(exported.doc)] : [],
    declarations: [{ name, type: exported?.type, initializer }],
  };
}

export function aliasOf(name: string, type: string, doc?: string, isExported = true): Statement {
  return { kind: "TypeAlias", name, type, isExported, docs: doc ? [commentText(doc)] : [] };
}

/** Statements in one group stand together, and a blank line parts the groups. */
export function printFile(
  header: Header,
  imports: readonly Import[],
  groups: readonly (readonly Statement[])[],
): string {
  if (typeof header === "string") return header + printCode(imports, groups);
  const signed = (code: string): string =>
    header.lineOf(
      createHash("sha256")
        .update(JSON.stringify([imports, groups, code]))
        .digest("hex")
        .slice(0, 16),
    ) + code;
  const { present = "" } = header;
  return signed(present.slice(present.indexOf("\n") + 1)) === present ? present : signed(printCode(imports, groups));
}

function printCode(imports: readonly Import[], groups: readonly (readonly Statement[])[]): string {
  const body = groups
    .filter((group) => group.length > 0)
    .map(print)
    .join("\n");
  const used = identifiersIn(body);
  const head = print(imports.flatMap((entry) => importOf(entry, used))).replace(
    /^import (type )?\{ (.*) \}/gm,
    wrapImport,
  );
  const file = sourceFileOf(`${head}${head && "\n"}${body}`);
  file.formatText({ indentSize: 2, insertSpaceAfterOpeningAndBeforeClosingEmptyBraces: false });
  return file.getFullText();
}

function print(statements: readonly Statement[]): string {
  if (statements.length === 0) return "";
  const structures = statements.map((one) =>
    typeof one === "string" ? one : ({ ...one, kind: morph().StructureKind[one.kind] } as Morph.StatementStructures),
  );
  return `${sourceFileOf({ statements: structures }).getFullText().trim()}\n`;
}

/** The result is valid until the next call. */
function sourceFileOf(source: string | Morph.OptionalKind<Morph.SourceFileStructure>): Morph.SourceFile {
  const { Project, IndentationText, NewLineKind } = morph();
  project ??= new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    manipulationSettings: { indentationText: IndentationText.TwoSpaces, newLineKind: NewLineKind.LineFeed },
  });
  return project.createSourceFile("file.ts", source, { overwrite: true });
}

function wrapImport(line: string, type = "", names = ""): string {
  return line.length + ' from "millrace/codec";'.length <= LINE_WIDTH
    ? line
    : `import ${type}{\n${names.replaceAll(", ", ",\n")},\n}`;
}

function importOf(entry: Import, used: ReadonlySet<string>): Statement[] {
  const isUsed = (name: string | undefined) => name !== undefined && used.has(name.replace(/.* as /, ""));
  const values = (entry.values ?? []).filter(isUsed);
  const types = (entry.types ?? []).filter(isUsed);
  const whole = isUsed(entry.default) || isUsed(entry.namespace);
  if (!whole && values.length + types.length === 0) return [];
  const isTypeOnly = entry.typeOnly || (!whole && values.length === 0);
  return [
    {
      kind: "ImportDeclaration",
      moduleSpecifier: entry.from,
      isTypeOnly,
      defaultImport: entry.default,
      namespaceImport: entry.namespace,
      namedImports: [...values, ...types.map((name) => (isTypeOnly ? name : `type ${name}`))],
    },
  ];
}
