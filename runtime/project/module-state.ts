/**
 * Tells whether a job's modules hold anything that one task could leave for the next. In any doubt they do.
 * Evaluating modules again makes V8 compile the task's loop again, which stateless ones are spared.
 */
import type { AnyNode, ImportDeclaration } from "acorn";

/** Calling these only builds schemas and declarations. */
const DECLARING_PACKAGES: readonly unknown[] = ["millrace", "zod"];
/** How esbuild builds the namespace object of `import * as`. */
const NAMESPACE = /_exports\d*$/;
export const FILL_NAMESPACE = "__export";

/** `statements` are the top level of the modules. */
export function isStateless(statements: readonly AnyNode[], imports: readonly ImportDeclaration[]): boolean {
  const declaring = imports.filter(({ source }) => DECLARING_PACKAGES.includes(source.value));
  const builders = new Set([
    FILL_NAMESPACE,
    ...declaring.flatMap((one) => one.specifiers.map(({ local }) => local.name)),
  ]);
  const names = new Set<string>();
  for (const statement of statements) {
    if (statement.type === "FunctionDeclaration") names.add(statement.id?.name ?? "");
    else if (statement.type === "VariableDeclaration") {
      for (const { id, init } of statement.declarations) {
        if (id.type !== "Identifier" || !init) return false;
        const isNamespace = NAMESPACE.test(id.name) && init.type === "ObjectExpression" && init.properties.length === 0;
        if (!isNamespace && !isFixed(init, builders)) return false;
        names.add(id.name);
        // Such as `Sale.extend(…)`.
        if (init.type === "CallExpression") builders.add(id.name);
      }
    } else if (statement.type === "ExpressionStatement") {
      if (!isFixed(statement.expression, builders)) return false;
    } else if (statement.type !== "ImportDeclaration" && statement.type !== "ExportNamedDeclaration") return false;
  }
  return !statements.some((statement) => assignsTo(statement, names));
}

/** A primitive, a function, or a schema or declaration. Arrays and objects count only as arguments of the latter. */
function isFixed(node: AnyNode | null, builders: ReadonlySet<string>, isArgument = false): boolean {
  const fixed = (part: AnyNode | null): boolean => isFixed(part, builders, isArgument);
  switch (node?.type) {
    case "Literal":
      // These remember where they last matched.
      return !/[gy]/.test(node.regex?.flags ?? "");
    case "Identifier":
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return true;
    case "TemplateLiteral":
      return node.expressions.every(fixed);
    case "UnaryExpression":
    case "SpreadElement":
      return fixed(node.argument);
    case "BinaryExpression":
      return fixed(node.left) && fixed(node.right);
    case "MemberExpression":
      return !node.computed && fixed(node.object);
    case "ArrayExpression":
      return isArgument && node.elements.every(fixed);
    case "ObjectExpression":
      return isArgument && node.properties.every(fixed);
    case "Property":
      return !node.computed && fixed(node.value);
    case "CallExpression": {
      const builds = builders.has(rootOf(node.callee) ?? "") && !isParsing(node.callee);
      return builds && fixed(node.callee) && node.arguments.every((argument) => isFixed(argument, builders, true));
    }
    default:
      return false;
  }
}

/** A schema's `parse` and its kin return data, which can be changed. */
function isParsing(callee: AnyNode): boolean {
  const method = callee.type === "MemberExpression" && callee.property.type === "Identifier" && callee.property.name;
  return /parse|decode|encode|registry/i.test(method || "");
}

/** The `a` of `a.b().c`. */
function rootOf(node: AnyNode): string | undefined {
  if (node.type === "MemberExpression") return rootOf(node.object);
  if (node.type === "CallExpression") return rootOf(node.callee);
  return node.type === "Identifier" ? node.name : undefined;
}

/** Whether anything within `node` assigns to one of the names, or to a property of it. */
function assignsTo(node: AnyNode, names: ReadonlySet<string>): boolean {
  const target = node.type === "UpdateExpression" ? node.argument : assignedBy(node);
  return (target !== undefined && mentions(target, names)) || childrenOf(node).some((child) => assignsTo(child, names));
}

function assignedBy(node: AnyNode): AnyNode | undefined {
  const assigns = ["AssignmentExpression", "ForOfStatement", "ForInStatement"].includes(node.type);
  return assigns && "left" in node && node.left.type !== "VariableDeclaration" ? node.left : undefined;
}

function mentions(target: AnyNode, names: ReadonlySet<string>): boolean {
  const root = rootOf(target);
  return root === undefined ? childrenOf(target).some((child) => mentions(child, names)) : names.has(root);
}

export function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((part) => typeof part?.type === "string");
}
