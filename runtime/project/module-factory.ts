/** Rewrites a job's own modules, already joined into one, as a function that evaluates them afresh at each call. */
import { type Comment, parse } from "acorn";
import { isStateless } from "./module-state.js";

/** esbuild heads the code of each file with its path. Generated code holds nothing that a task could change. */
const GENERATED_FILE = /(^ |\/)generated\/[^/]+$|^ millrace-entry\.ts$/;

/**
 * `code` is an ES module from esbuild, with an empty first line and only a default export. Its imports move to that
 * line, and so are evaluated once a process. Every other line keeps its number, which keeps the source map true.
 */
export function toFactory(code: string): string {
  const comments: Comment[] = [];
  const { body } = parse(code, { ecmaVersion: "latest", sourceType: "module", onComment: comments });
  const headings = comments.filter(({ start, type }) => type === "Line" && code[start - 1] === "\n");
  const imports = body.filter((statement) => statement.type === "ImportDeclaration");
  const written = body.filter(({ start }) => {
    const heading = headings.findLast(({ end }) => end < start);
    return heading !== undefined && !GENERATED_FILE.test(heading.value);
  });

  let rest = "";
  let copied = 0;
  for (const statement of body) {
    const exported = statement.type === "ExportNamedDeclaration" ? statement.specifiers[0].local : undefined;
    if (!exported && statement.type !== "ImportDeclaration") continue;
    rest += code.slice(copied, statement.start);
    if (exported) rest += `return ${code.slice(exported.start, exported.end)}; } };`;
    rest += code.slice(statement.start, statement.end).replace(/[^\n]/g, "");
    copied = statement.end;
  }
  const head = imports.map(({ start, end }) => code.slice(start, end).replaceAll("\n", " ")).join(" ");
  const stateless = isStateless(written, imports);
  return `${head} export default { stateless: ${stateless}, async instantiate() {${rest}${code.slice(copied)}`;
}
