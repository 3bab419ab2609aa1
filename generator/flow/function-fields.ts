/** Finds the fields of a row that a function reads, from its source. */
import type { AnyNode, Identifier, ObjectPattern } from "acorn";
import { ancestorsOf, isCallable, isVariable, keyOf, nodesIn, parseFunction, patternOf } from "./function-tree.js";

/** The fields of its first parameter that `fn` can read. Undefined in any doubt: then it may read them all. */
export function fieldsUsedBy(fn: (...args: never[]) => unknown): ReadonlySet<string> | undefined {
  const callable = parseFunction(fn)?.callable;
  if (!callable) return undefined;
  const variables = nodesIn(callable).filter(isVariable);
  if (variables.some(({ name }) => name === "arguments" || name === "eval")) return undefined;

  if (callable.params.length === 0) return new Set();
  const row = patternOf(callable.params[0]);
  if (row.type === "ObjectPattern") return known(fieldsOfPattern(row));
  if (row.type !== "Identifier") return undefined;
  const uses = variables.filter((use) => use !== row && use.name === row.name && !isShadowed(use));
  return known(uses.flatMap(fieldsOfUse));
}

function known(fields: readonly (string | undefined)[]): ReadonlySet<string> | undefined {
  return fields.every((field) => field !== undefined) ? new Set(fields) : undefined;
}

/** The fields that one mention of the row reads. Undefined stands for any. */
function fieldsOfUse(use: Identifier): (string | undefined)[] {
  const [parent] = ancestorsOf(use);
  if (parent.type === "VariableDeclarator" && parent.init === use && parent.id.type === "ObjectPattern")
    return fieldsOfPattern(parent.id);
  const isRead = parent.type === "MemberExpression" && parent.object === use && !isCalled(parent);
  return [isRead ? keyOf(parent.property, parent.computed) : undefined];
}

function fieldsOfPattern({ properties }: ObjectPattern): (string | undefined)[] {
  return properties.map((one) => (one.type === "Property" ? keyOf(one.key, one.computed) : undefined));
}

/** A method that is called gets the whole row as `this`. */
function isCalled(node: AnyNode): boolean {
  const [parent] = ancestorsOf(node);
  if (parent.type === "ChainExpression") return isCalled(parent);
  if (parent.type === "TaggedTemplateExpression") return parent.tag === node;
  return parent.type === "CallExpression" && parent.callee === node;
}

/** True within an inner function that has a parameter of this name. Any other declaration of it counts as a doubt. */
function isShadowed(use: Identifier): boolean {
  const innerFunctions = ancestorsOf(use).slice(0, -1).filter(isCallable);
  const parameters = innerFunctions.flatMap(({ params }) => params.map(patternOf));
  return parameters.some((parameter) => parameter.type === "Identifier" && parameter.name === use.name);
}
