// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
import { describe, expect, it } from "vitest";
import { fieldsUsedBy } from "../../generator/flow/function-fields.js";

/** Functions are made from text, so that no compiler or formatter changes them first. */
function fieldsOf(expression: string): string[] | undefined {
  const fields = fieldsUsedBy(new Function(`return ${expression}`)());
  return fields && [...fields].sort();
}

describe("the fields that a function uses", () => {
  it.each<[string, string[]]>([
    ["() => 1", []],
    ["(row, ctx) => ctx.params.a", []],
    ["row => row.a + row?.b.c + row['c d'] + row[`e`] + row[0x10]", ["16", "a", "b", "c d", "e"]],
    ["({ a, b: renamed, c = 1, d: { e, ...inner }, 'f g': f, ['h']: h }) => a", ["a", "b", "c", "d", "f g", "h"]],
    ["(row) => { const { a, b: { c } } = row; return a + row.d; }", ["a", "b", "d"]],
    ["(row = {}, ctx, first = row.a) => first", ["a"]],
    ["({ a } = {}) => a", ["a"]],
    ["async (row) => (await row.a).b", ["a"]],
    ["function named(row) { return row.a.trim(); }", ["a"]],
    ["async function* (row) { yield* row.a; }", ["a"]],
    ["({ method(row) { return row.a; } }).method", ["a"]],
    ["({ async *method({ a }) { yield a; } }).method", ["a"]],
    ["({ async(row) { return row.a; } }).async", ["a"]],
    ["({ [((x) => x + '')('m')](row) { return row.a; } }).m", ["a"]],
    ["(class { static method(row) { return row.a; } }).method", ["a"]],
    ["(row) => row.items.map((row) => f(row, row.b))", ["items"]],
    ["(row) => row.items.map((item) => item.b * row.c)", ["c", "items"]],
    ["(row) => ({ [row.a](row) { return row.b; } })", ["a"]],
    ["(row) => { const { row: x } = other; return { row: other.row, a: row.a }; }", ["a"]],
    ["(row) => /row.b/.test(`row.c ${row.a}`) /* row.d */", ["a"]],
    ["(row) => r\\u006fw.\\u0061", ["a"]],
    ["(row) => row.a < row.b > (row.c)", ["a", "b", "c"]],
    ["(row) => f(row.a, other[row.b])", ["a", "b"]],
    ["Object.assign((row) => row.a, { toString: () => '() => 1' })", ["a"]],
  ])("%s reads %j", (expression, fields) => {
    expect(fieldsOf(expression)).toEqual(fields);
  });

  it.each([
    "({ a, ...rest }) => rest",
    "(row) => { const { a, ...rest } = row; return rest; }",
    "(...rows) => rows[0].a",
    "([a]) => a",
    "(row) => ({ ...row })",
    "(row) => ({ row })",
    "(row) => ({ a: row })",
    "(row) => row",
    "(row) => f(row)",
    "(row) => { const copy = row; return copy.a; }",
    "(row) => { const { a = row } = other; return a.b; }",
    "(row, ctx, copy = row) => copy.a",
    "(row) => row[name]",
    "(row) => row[`a${name}`]",
    "(row) => other[row]",
    "({ [name]: a }) => a",
    "(row) => 'a' in row",
    "(row) => { for (const name in row) f(name); }",
    "(row) => { with (row) return a; }",
    "(row) => { { let row = 1; f(row); } }",
    "function () { return arguments[0].a; }",
    "function ({ a }) { return (() => arguments[0].b)(); }",
    "(row) => eval('row.a')",
    "(row) => row.hasOwnProperty('a')",
    "(row) => row?.['valueOf']?.().a",
    "(row) => (row.valueOf)().a",
    "(row) => row.valueOf``.a",
    "((row) => row.a).bind(null)",
    "JSON.stringify",
    "new Proxy((row) => row.a, {})",
    "class { method(row) { return row.a; } }",
  ])("%s may read any", (expression) => {
    expect(fieldsOf(expression)).toBeUndefined();
  });
});
