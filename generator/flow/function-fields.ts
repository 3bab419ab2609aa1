/** Finds the fields of a row that a function reads, from its source. */
import { type FunctionExpression, Node, type ObjectBindingPattern, Project, SyntaxKind } from "ts-morph";

type Callable = Node & Pick<FunctionExpression, "getParameters">;

let project: Project | undefined;

/** The fields of its first parameter that `fn` can read. Undefined in any doubt: then it may read them all. */
export function fieldsUsedBy(fn: (...args: never[]) => unknown): ReadonlySet<string> | undefined {
  const callable = parseFunction(fn);
  if (!callable) return undefined;
  const identifiers = callable.getDescendantsOfKind(SyntaxKind.Identifier);
  if (identifiers.some(({ compilerNode: { text } }) => text === "arguments" || text === "eval")) return undefined;

  const [parameter] = callable.getParameters();
  if (!parameter) return new Set();
  if (parameter.isRestParameter()) return undefined;
  const row = parameter.getNameNode();
  if (Node.isObjectBindingPattern(row)) return known(fieldsOfPattern(row));
  if (!Node.isIdentifier(row)) return undefined;

  const name = row.compilerNode.text;
  const uses = identifiers.filter(
    (use) => use !== row && use.compilerNode.text === name && !isPropertyName(use) && !isShadowed(use, name, callable),
  );
  return known(uses.flatMap(fieldsOfUse));
}

export function sourceOf(fn: object): string {
  return Function.prototype.toString.call(fn);
}

/** The result is valid until the next call. */
export function parseFunction(fn: object): Callable | undefined {
  // The source of a method is an expression only within an object. That of a bound or native function never is.
  return parse(`(${sourceOf(fn)})`) ?? parse(`({ ${sourceOf(fn)} })`);
}

function parse(expression: string): Callable | undefined {
  project ??= new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { allowJs: true },
  });
  const file = project.createSourceFile("function.js", expression, { overwrite: true });
  if (project.getProgram().getSyntacticDiagnostics(file).length > 0) return undefined;
  const outermost = file.getFirstDescendant((node) => isCallable(node) || Node.isClassExpression(node));
  return outermost && isCallable(outermost) ? outermost : undefined;
}

function isCallable(node: Node): node is Callable {
  return Node.isParametered(node);
}

function known(fields: readonly (string | undefined)[]): ReadonlySet<string> | undefined {
  return fields.every((field) => field !== undefined) ? new Set(fields) : undefined;
}

/** The fields that one mention of the row reads. Undefined stands for any. */
function fieldsOfUse(use: Node): (string | undefined)[] {
  const parent = use.getParentOrThrow();
  if (Node.isVariableDeclaration(parent) && parent.getInitializer() === use) {
    const pattern = parent.getNameNode();
    return Node.isObjectBindingPattern(pattern) ? fieldsOfPattern(pattern) : [undefined];
  }
  if (isCalled(parent)) return [undefined];
  if (Node.isPropertyAccessExpression(parent)) return [nameOf(parent.getNameNode())];
  if (Node.isElementAccessExpression(parent) && parent.getExpression() === use) {
    return [literalOf(parent.getArgumentExpressionOrThrow())];
  }
  return [undefined];
}

function fieldsOfPattern(pattern: ObjectBindingPattern): (string | undefined)[] {
  return pattern
    .getElements()
    .map((element) =>
      element.getDotDotDotToken() ? undefined : nameOf(element.getPropertyNameNode() ?? element.getNameNode()),
    );
}

function nameOf(name: Node): string | undefined {
  if (Node.isIdentifier(name)) return name.compilerNode.text;
  return literalOf(Node.isComputedPropertyName(name) ? name.getExpression() : name);
}

function literalOf(node: Node): string | undefined {
  const isLiteral =
    Node.isStringLiteral(node) || Node.isNoSubstitutionTemplateLiteral(node) || Node.isNumericLiteral(node);
  return isLiteral ? String(node.getLiteralValue()) : undefined;
}

/** A method that is called gets the whole row as `this`. */
function isCalled(node: Node): boolean {
  const parent = node.getParentOrThrow();
  if (Node.isParenthesizedExpression(parent)) return isCalled(parent);
  if (Node.isTaggedTemplateExpression(parent)) return parent.getTag() === node;
  return Node.isCallExpression(parent) && parent.getExpression() === node;
}

/** As in `other.row`, `{ row: 1 }` and `const { row: first } = other`. */
function isPropertyName(use: Node): boolean {
  const parent = use.getParentOrThrow();
  if (Node.isBindingElement(parent)) return parent.getPropertyNameNode() === use;
  return (Node.isPropertyAccessExpression(parent) || Node.isPropertyAssignment(parent)) && parent.getNameNode() === use;
}

/** True within an inner function that has a parameter of this name. Any other declaration of it counts as a doubt. */
function isShadowed(node: Node, name: string, outermost: Node): boolean {
  const parent = node.getParentOrThrow();
  if (parent === outermost) return false;
  const declaresName = isCallable(parent) && parent.getParameters().some((parameter) => parameter.getName() === name);
  return (declaresName && !Node.isComputedPropertyName(node)) || isShadowed(parent, name, outermost);
}
