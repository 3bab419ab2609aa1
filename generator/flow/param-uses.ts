/** Finds, in the source of `build`, the misuses of a parameter that calling it cannot show. */
import { Node, SyntaxKind } from "ts-morph";
import type { FlowDeclaration } from "../../dsl/flow/define-flow.js";
import { type FlowGraph, misusedParam } from "../../dsl/flow/graph.js";
import { parseFunction, sourceOf } from "./function-fields.js";

/** Throws for a placeholder that one of the flow's functions reads, or that is tested or compared. */
export function refuseMisusedParams({ build }: FlowDeclaration, { calls }: FlowGraph): void {
  const callable = parseFunction(build);
  const params = callable?.getParameters()[1];
  if (!callable || !params) return;
  const functions = new Set(calls.flatMap(({ fn, options }) => [fn, options.setup ?? []].flat().map(sourceOf)));
  const isParams = (node: Node | undefined): boolean => Node.isIdentifier(node) && declarationOf(node) === params;
  const paramIn = (node: Node | undefined): string | undefined => {
    if (Node.isPropertyAccessExpression(node)) return isParams(node.getExpression()) ? node.getName() : undefined;
    const declaration = Node.isIdentifier(node) ? declarationOf(node) : undefined;
    if (Node.isVariableDeclaration(declaration)) {
      return paramIn(declaration.getInitializer()?.asKind(SyntaxKind.PropertyAccessExpression));
    }
    if (!Node.isBindingElement(declaration)) return undefined;
    const owner = declaration.getParent().getParent();
    const isOfParams = owner === params || (Node.isVariableDeclaration(owner) && isParams(owner.getInitializer()));
    return isOfParams ? (declaration.getPropertyNameNode() ?? declaration.getNameNode()).getText() : undefined;
  };
  for (const node of callable.getDescendants()) {
    const name = paramIn(node);
    if (name === undefined) continue;
    if (isTested(node) || node.getAncestors().some((outer) => functions.has(outer.getText()))) throw misusedParam(name);
  }
}

function declarationOf(identifier: Node): Node | undefined {
  return identifier.getSymbol()?.getValueDeclaration();
}

function isTested(node: Node): boolean {
  const parent = node.getParent();
  if (Node.isConditionalExpression(parent)) return parent.getCondition() === node;
  if (Node.isBinaryExpression(parent)) {
    const operator = parent.getOperatorToken().getText();
    return /^[!=]==?$/.test(operator) || (["&&", "||", "??"].includes(operator) && parent.getLeft() === node);
  }
  return Node.isIfStatement(parent) || Node.isPrefixUnaryExpression(parent);
}
