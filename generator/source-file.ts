/** Turns declarations into the text of a file, through ts-morph. */
import {
  type ImportDeclarationStructure,
  IndentationText,
  NewLineKind,
  Project,
  type StatementStructures,
  StructureKind,
  VariableDeclarationKind,
} from "ts-morph";
import { commentText, identifiersIn, mentions } from "./names.js";

const LINE_WIDTH = 120;
const project = new Project({
  useInMemoryFileSystem: true,
  skipLoadingLibFiles: true,
  manipulationSettings: { indentationText: IndentationText.TwoSpaces, newLineKind: NewLineKind.LineFeed },
});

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

export type Statement = StatementStructures | string;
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
    kind: StructureKind.Function,
    name,
    parameters: parameters.map(([name, type]) => ({ name: parameterName(name, body), type })),
    returnType,
    statements: body.join("\n"),
  };
}

export function constantOf(name: string, initializer: string, exported?: { type?: string; doc?: string }): Statement {
  return {
    kind: StructureKind.VariableStatement,
    declarationKind: VariableDeclarationKind.Const,
    isExported: exported !== undefined,
    docs: exported?.doc ? [commentText(exported.doc)] : [],
    declarations: [{ name, type: exported?.type, initializer }],
  };
}

export function aliasOf(name: string, type: string, doc?: string, isExported = true): Statement {
  return { kind: StructureKind.TypeAlias, name, type, isExported, docs: doc ? [commentText(doc)] : [] };
}

/** Statements in one group stand together, and a blank line parts the groups. */
export function printFile(
  header: string,
  imports: readonly Import[],
  groups: readonly (readonly Statement[])[],
): string {
  const body = groups
    .filter((group) => group.length > 0)
    .map(print)
    .join("\n");
  const used = identifiersIn(body);
  const head = print(imports.flatMap((entry) => importOf(entry, used))).replace(
    /^import (type )?\{ (.*) \}/gm,
    wrapImport,
  );
  const file = project.createSourceFile("file.ts", `${header}${head}${head && "\n"}${body}`, { overwrite: true });
  file.formatText({ indentSize: 2, insertSpaceAfterOpeningAndBeforeClosingEmptyBraces: false });
  return file.getFullText();
}

function print(statements: readonly Statement[]): string {
  if (statements.length === 0) return "";
  const text = project.createSourceFile("part.ts", { statements: [...statements] }, { overwrite: true }).getFullText();
  return `${text.trim()}\n`;
}

function wrapImport(line: string, type = "", names = ""): string {
  return line.length + ' from "millrace/codec";'.length <= LINE_WIDTH
    ? line
    : `import ${type}{\n${names.replaceAll(", ", ",\n")},\n}`;
}

function importOf(entry: Import, used: ReadonlySet<string>): ImportDeclarationStructure[] {
  const isUsed = (name: string | undefined) => name !== undefined && used.has(name.replace(/.* as /, ""));
  const values = (entry.values ?? []).filter(isUsed);
  const types = (entry.types ?? []).filter(isUsed);
  const whole = isUsed(entry.default) || isUsed(entry.namespace);
  if (!whole && values.length + types.length === 0) return [];
  const isTypeOnly = entry.typeOnly || (!whole && values.length === 0);
  return [
    {
      kind: StructureKind.ImportDeclaration,
      moduleSpecifier: entry.from,
      isTypeOnly,
      defaultImport: entry.default,
      namespaceImport: entry.namespace,
      namedImports: [...values, ...types.map((name) => (isTypeOnly ? name : `type ${name}`))],
    },
  ];
}
