/** The syntax tree of one of a flow's functions, with each node's parent, and the declaration that a name refers to. */
import { type AnyNode, type Identifier, parseExpressionAt } from "acorn";

export type Callable = Extract<AnyNode, { params: unknown }>;

const parents = new WeakMap<AnyNode, AnyNode>();

export function sourceOf(fn: object): string {
  return Function.prototype.toString.call(fn);
}

/** Undefined for a class, and for a bound or native function. The nodes' offsets are into `text`. */
export function parseFunction(fn: object): { callable: Callable; text: string } | undefined {
  // The source of a method is an expression only within an object.
  return parse(`(${sourceOf(fn)})`) ?? parse(`({ ${sourceOf(fn)} })`);
}

function parse(text: string): { callable: Callable; text: string } | undefined {
  try {
    const leniency = { allowSuperOutsideMethod: true, checkPrivateFields: false };
    const root = parseExpressionAt(text, 0, { ecmaVersion: "latest", sourceType: "module", ...leniency });
    const [method] = root.type === "ObjectExpression" ? root.properties : [];
    const callable = method?.type === "Property" ? method.value : root;
    if (!isCallable(callable)) return undefined;
    for (const node of nodesIn(callable)) for (const child of childrenOf(node)) parents.set(child, node);
    return { callable, text };
  } catch {
    return undefined;
  }
}

export function isCallable(node: AnyNode): node is Callable {
  return "params" in node;
}

/** `node` and all that it holds. */
export function nodesIn(node: AnyNode): AnyNode[] {
  return [node, ...childrenOf(node).flatMap(nodesIn)];
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((part) => typeof part?.type === "string");
}

/** The nearest first, up to the function that was parsed. */
export function ancestorsOf(node: AnyNode): AnyNode[] {
  const parent = parents.get(node);
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** False for the `row` of `other.row` and of `{ row: 1 }`. */
export function isVariable(node: AnyNode): node is Identifier {
  const parent = parents.get(node);
  if (node.type !== "Identifier") return false;
  if (parent?.type === "MemberExpression") return parent.computed || parent.property !== node;
  return parent?.type !== "Property" || parent.computed || parent.value === node;
}

/** The name of a property, unless it has to be computed. */
export function keyOf(key: AnyNode, computed: boolean): string | undefined {
  if (key.type === "Identifier") return computed ? undefined : key.name;
  if (key.type === "TemplateLiteral" && key.expressions.length === 0) return key.quasis[0].value.cooked ?? undefined;
  return key.type === "Literal" && ["string", "number"].includes(typeof key.value) ? String(key.value) : undefined;
}

/** The name in the nearest parameter or variable declaration that `use` can see. */
export function declarationOf(use: Identifier): Identifier | undefined {
  return ancestorsOf(use)
    .flatMap(patternsOf)
    .flatMap(namesIn)
    .find(({ name }) => name === use.name);
}

function patternsOf(scope: AnyNode): AnyNode[] {
  if (isCallable(scope)) return scope.params;
  if (scope.type === "CatchClause") return scope.param ? [scope.param] : [];
  return childrenOf(scope).flatMap((child): AnyNode[] => {
    if (child.type === "FunctionDeclaration" && child.id) return [child.id];
    return child.type === "VariableDeclaration" ? child.declarations.map(({ id }) => id) : [];
  });
}

function namesIn(pattern: AnyNode): Identifier[] {
  if (pattern.type === "Identifier") return [pattern];
  if (pattern.type === "AssignmentPattern") return namesIn(pattern.left);
  return pattern.type === "Property" ? namesIn(pattern.value) : childrenOf(pattern).flatMap(namesIn);
}

/** A parameter without its default value. */
export function patternOf(parameter: AnyNode): AnyNode {
  return parameter.type === "AssignmentPattern" ? parameter.left : parameter;
}
