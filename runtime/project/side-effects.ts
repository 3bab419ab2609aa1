/**
 * A task evaluates all of a pipeline's modules, so one that a job does not import can still change what it does, as
 * `dayjs.extend(utc)` or `settings.limit = 5` at the top of pipeline.ts would. This finds such modules.
 */
import { isBuiltin } from "node:module";
import { type AnyNode, type Comment, parse } from "acorn";
import { LINKED_PACKAGES } from "../job/index.js";
import { childrenOf, FILL_NAMESPACE } from "./module-state.js";

const SHARED = new Set(["globalThis", "global", "process", "prototype"]);

/**
 * `code` is a program's own modules as esbuild joins them. Gives the files with a top-level statement, other than a
 * declaration, that can reach another file, a package or a global.
 */
export function filesWithEffects(code: string): string[] {
  const comments: Comment[] = [];
  const { body } = parse(code, { ecmaVersion: "latest", sourceType: "module", onComment: comments });
  const headings = comments.filter(({ start, type }) => type === "Line" && code[start - 1] === "\n");
  const fileOf = ({ start }: AnyNode) => headings.findLast(({ end }) => end < start)?.value.trim();
  const declarations = new Map(body.flatMap((node) => namesDeclaredBy(node).map((name) => [name, node] as const)));
  const reachesOut = (statement: AnyNode): boolean => {
    const reached = new Set([statement]);
    for (const node of reached) {
      if (node.type === "ImportDeclaration" ? isPackage(String(node.source.value)) : fileOf(node) !== fileOf(statement))
        return true;
      for (const name of namesIn(node)) {
        if (SHARED.has(name)) return true;
        const declaration = declarations.get(name);
        // Those with no file are esbuild's helpers.
        if (declaration && fileOf(declaration)) reached.add(declaration);
      }
    }
    return false;
  };
  return [...new Set(body.filter((node) => acts(node) && reachesOut(node)).flatMap((node) => fileOf(node) ?? []))];
}

function acts(node: AnyNode): boolean {
  if (node.type === "ImportDeclaration") return node.specifiers.length === 0;
  return !node.type.endsWith("Declaration") && namesIn(node)[0] !== FILL_NAMESPACE;
}

function isPackage(source: string): boolean {
  return !isBuiltin(source) && !LINKED_PACKAGES.includes(source.split("/")[0]);
}

function namesDeclaredBy(node: AnyNode): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => namesIn(id));
  if (node.type === "ImportDeclaration") return node.specifiers.map(({ local }) => local.name);
  return (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") && node.id ? [node.id.name] : [];
}

function namesIn(node: AnyNode): string[] {
  return node.type === "Identifier" ? [node.name] : childrenOf(node).flatMap(namesIn);
}
