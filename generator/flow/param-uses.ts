/** Finds, in the source of `build`, the misuses of a parameter that calling it cannot show. */
import type { AnyNode } from "acorn";
import type { FlowDeclaration } from "../../dsl/flow/define-flow.js";
import { type FlowGraph, misusedParam } from "../../dsl/flow/graph.js";
import {
  ancestorsOf,
  declarationOf,
  isVariable,
  keyOf,
  nodesIn,
  parseFunction,
  patternOf,
  sourceOf,
} from "./function-tree.js";

/** Throws for a placeholder that one of the flow's functions reads, or that is tested or compared. */
export function refuseMisusedParams({ build }: FlowDeclaration, { calls }: FlowGraph): void {
  const parsed = parseFunction(build);
  if (!parsed?.callable.params[1]) return;
  const params = patternOf(parsed.callable.params[1]);
  const functions = new Set(calls.flatMap(({ fn, options }) => [fn, options.setup ?? []].flat().map(sourceOf)));
  const isFlowFunction = ({ start, end }: AnyNode): boolean => functions.has(parsed.text.slice(start, end));
  for (const node of nodesIn(parsed.callable)) {
    const name = paramIn(node, params);
    if (name !== undefined && (isTested(node) || ancestorsOf(node).some(isFlowFunction))) throw misusedParam(name);
  }
}

/** The parameter that `node` stands for: `params.min`, or a variable that was taken from `params`. */
function paramIn(node: AnyNode, params: AnyNode): string | undefined {
  const isParams = (one?: AnyNode | null): boolean => one?.type === "Identifier" && declarationOf(one) === params;
  if (node.type === "MemberExpression") return isParams(node.object) ? keyOf(node.property, node.computed) : undefined;
  const declared = isVariable(node) && declarationOf(node);
  if (!declared) return undefined;
  const [holder, pattern, owner] = ancestorsOf(declared).filter(({ type }) => type !== "AssignmentPattern");
  if (holder.type === "VariableDeclarator")
    return holder.init?.type === "MemberExpression" ? paramIn(holder.init, params) : undefined;
  if (holder.type !== "Property") return undefined;
  const isOfParams = pattern === params || (owner.type === "VariableDeclarator" && isParams(owner.init));
  return isOfParams ? keyOf(holder.key, holder.computed) : undefined;
}

function isTested(node: AnyNode): boolean {
  const [parent] = ancestorsOf(node);
  if (parent.type === "ConditionalExpression" || parent.type === "IfStatement") return parent.test === node;
  if (parent.type === "BinaryExpression") return /^[!=]==?$/.test(parent.operator);
  if (parent.type === "LogicalExpression") return parent.left === node;
  return parent.type === "UnaryExpression" && parent.operator.length === 1;
}
