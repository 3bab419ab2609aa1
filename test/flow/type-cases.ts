/** Flows that must not compile, each beside a twin that must. */
import { join } from "node:path";
import { packageRoot } from "../../runtime/base/package-info.js";

export const PREAMBLE = `import { decimal, defineFlow, defineJob, definePipeline, from, to } from "millrace";
import type { Context, FlowSetupContext, Rows } from "millrace";
import { testJob } from "millrace/testing";
import * as z from "zod";
const Sale = z.object({ shopId: z.int(), day: z.iso.date(), price: decimal(2), tip: z.number().nullable(),
  kind: z.enum(["web", "till"]), note: z.string().optional() });
const Shop = z.object({ id: z.bigint(), country: z.string() });
const N = z.object({ n: z.int() });
const sales = from.csv({ value: Sale });
const count = defineFlow({ name: "count", input: sales, params: z.object({ least: z.int() }), counters: ["seen"],
  build: (rows) => ({ output: rows.groupBy("kind").aggregate((a) => ({ n: a.count() })).write(to.csv()), all: rows.write(to.jsonl()) }) });
const copy = defineFlow({ name: "copy", input: from.jsonl({ value: N }), build: (rows) => rows.write(to.csv()) });`;

export const flow = (
  chain: string,
) => `defineFlow({ name: "f", inputs: { sales, shops: from.sql({ table: "t", value: Shop }) },
  params: z.object({ since: z.iso.date(), most: z.int().default(3) }), env: z.object({ TOKEN: z.string() }), counters: ["seen"],
  build: ({ sales, shops }, params) => ${chain}${chain.includes(".write(") ? "" : ".write(to.csv())"} });`;
const reading = (input: string, field: string) =>
  `defineFlow({ name: "f", input: ${input}, build: (rows) => rows.pick("${field}").write(to.csv()) });`;
const pipeline = (body: string) => `definePipeline({ name: "p", async run(p) {
  const a = await p.step("a", count, { input: p.input, params: { least: 1 } }); ${body}; return a; } });`;
const grouped = (aggregate: string) => `sales.groupBy("kind").aggregate((a) => ({ x: a.${aggregate} }))`;
const USE_X = ".filter((row) => row.x > 0)";
export const ON = 'on: { shopId: "id" }';
const NO_FIELD = /prize is no field of these rows/;
const NULL = /possibly 'null'/;

/** `$` stands for the accepted text and then for the rejected one. */
export const cases: (readonly [name: string, text: string, accepted: string, rejected: string, message: RegExp])[] = [
  [
    "a partition field",
    flow('sales.write(to.parquet({ partitionBy: ["day", "$"] }))'),
    "tip",
    "top",
    /partitionBy names top, which these rows lack/,
  ],
  ...["pick", "omit", "distinct"].map(
    (name) => [`a field of ${name}`, flow(`sales.${name}("day", "$")`), "price", "prize", NO_FIELD] as const,
  ),
  ...["count", "countDistinct", "sum", "mean", "min", "max", "collect"].map(
    (name) => [`a field of ${name}`, flow(grouped(`${name}("$")`)), "price", "prize", NO_FIELD] as const,
  ),
  ["a grouped field", flow('sales.groupBy("$").top(1, { day: "asc" })'), "price", "prize", NO_FIELD],
  [
    "the only field",
    flow('sales.pick("day").groupBy("day").aggregate((a) => ({ n: a.count() })).pick("$")'),
    "n",
    "prize",
    NO_FIELD,
  ],
  ["a tested field", flow("sales.where({ day: params.since, $: 1 })"), "price", "prize", NO_FIELD],
  ["a renamed field", flow('sales.rename({ day: "on", $: "cost" })'), "price", "prize", NO_FIELD],
  ["a sorted field", flow('sales.sortBy({ day: "asc", $: "desc" })'), "price", "prize", /'prize' does not exist/],
  ["a dropped field", flow('sales.omit("$").filter((row) => row.price > 0)'), "day", "price", /'price' does not exist/],
  ["a new name", flow('sales.rename({ day: "$" })'), "on", "price", /two fields would be named price/],
  ["two new names", flow('sales.rename({ day: "price", price: "$" })'), "day", "price", /two fields would be named/],
  ["a sum", flow(grouped('sum("$")')), "tip", "day", /sum needs a number, but day is a string/],
  ["a quantile", flow(grouped('quantile("$", 0.5)')), "tip", "kind", /quantile needs a number, but kind is a string/],
  ["a wide sum", flow(grouped('sum("price"$)') + USE_X), "", ', { as: "string" }', /'string' and 'number'/],
  [
    "an aggregate's name",
    flow('sales.groupBy("kind").aggregate((a) => ({ $: a.count() }))'),
    "day",
    "kind",
    /kind is a grouped field/,
  ],
  ["a bound", flow("sales.where({ price: { gte: params.$ } })"), "most", "since", /Param<string>/],
  ["a bound of another number type", flow("shops.where({ id: { lt: $ } })"), "1.5", '"1"', /not assignable/],
  ["a comparison", flow("sales.where({ price: { gt: 1, $: 5 } })"), "lte", "le", /le is no comparison/],
  ["an enum's member", flow('sales.where({ kind: { in: ["$"] } })'), "web", "wbe", /"wbe"/],
  ["the count of top", flow('sales.top(params.$, { price: "desc" })'), "most", "since", /Param<string>/],
  [
    "a join's keys",
    flow('sales.join(shops, { on: { $: "id" } })'),
    "shopId",
    "day",
    /unlike keys: day is a string, but id is a number/,
  ],
  ["a right key", flow('sales.join(shops, { on: { shopId: "$" } })'), "id", "no", /no is no field of the right side/],
  [
    "a left key",
    flow(`sales.join(shops, { on: { day: "country", $: "id" } })`),
    "shopId",
    "no",
    /no is no field of the left/,
  ],
  [
    "a clash in a join",
    flow(`sales.join(shops.rename({ country: "day" }), { ${ON}, kind: "$" })`),
    "semi",
    "left",
    /both sides have a field day/,
  ],
  [
    "a left join",
    flow(`sales.join(shops, { ${ON}$ }).filter((row) => row.country.length > 0)`),
    "",
    ', kind: "left"',
    NULL,
  ],
  [
    "a full join",
    flow(`sales.join(shops, { ${ON}, kind: "full" }).filter((row) => row.$ > 0)`),
    "shopId",
    "price",
    NULL,
  ],
  [
    "a union's fields",
    flow('sales.pick("day").union(sales.pick("day"$))'),
    "",
    ', "tip"',
    /only one side has a field tip/,
  ],
  [
    "a union's types",
    flow('shops.pick("id").union(sales.pick("$").rename({ $: "id" }))'),
    "tip",
    "day",
    /id is a number on one side, and a string on the other/,
  ],
  [
    "what extend makes",
    flow('sales.extend("x", z.int(), (row) => row.$)'),
    "shopId",
    "day",
    /'string' is not assignable/,
  ],
  ["a member that extend makes", flow('sales.extend("x", z.enum(["a"]), async () => "$" as const)'), "a", "b", /"b"/],
  [
    "what explode makes",
    flow('sales.explode("x", z.string(), (row) => row.day$)'),
    '.split("-")',
    "",
    /'string' is not/,
  ],
  ["what map makes", flow("sales.map(N, async (row) => ({ n: row.$ }))"), "shopId", "tip", /'null' is not assignable/],
  ["what flatMap makes", flow("sales.flatMap(N, function* () { yield { $: 1 }; })"), "n", "m", /'n' is missing/],
  [
    "what reduce emits",
    flow(
      'sales.groupBy("shopId", "day").reduce(N, (key, _, ctx) => ctx.emit({ n: key.$ }), { order: { tip: "asc" } })',
    ),
    "shopId",
    "day",
    /'string' is not assignable/,
  ],
  [
    "what fold merges",
    flow(grouped("fold(z.int(), (row) => row.shopId, (a, b) => $)") + USE_X),
    "a + b",
    "[a]",
    /number\[\]/,
  ],
  ["a nullable field", flow("sales$.filter((row) => row.tip > 0)"), ".where({ tip: { not: null } })", "", NULL],
  ["a test for null", flow("sales.where({ tip: $ }).filter((row) => row.tip > 0)"), "{ gt: 1 }", "null", NULL],
  ...["min", "max", "mean"].map(
    (name) => [`${name} of nulls`, flow(grouped(`${name}("$")`) + USE_X), "price", "tip", NULL] as const,
  ),
  ...['max("price")', 'quantile("price", 0.5)', "fold(z.int(), () => 1, (a) => a)"].map(
    (call) =>
      [`${call} of no rows`, flow(`sales.aggregate((a) => ({ x: a.$ }))${USE_X}`), 'sum("tip")', call, NULL] as const,
  ),
  [
    "what is collected",
    flow(`${grouped('collect("$")')}.filter((row) => Math.abs(row.x[0]) > 0)`),
    "tip",
    "note",
    /'string'/,
  ],
  ["a parameter", flow("sales.filter((_, ctx) => ctx.params.$ > 0)"), "most", "least", /'least' does not exist/],
  ["a variable", flow('sales.filter((_, ctx) => ctx.env.$ === "")'), "TOKEN", "KEY", /'KEY' does not exist/],
  ["a counter", flow('sales.distinct().filter((_, ctx) => (ctx.count("$"), true))'), "seen", "sen", /"sen"/],
  ["the source", flow('sales$.filter((_, ctx) => ctx.source.path === "")'), "", ".distinct()", /possibly 'undefined'/],
  [
    "the state",
    flow("sales.filter((row, ctx) => ctx.state.has(row.$), { setup: async () => new Set([1]), speculate: false })"),
    "shopId",
    "day",
    /'string' is not assignable/,
  ],
  [
    "the state of a setup that has a parameter",
    flow("sales.filter((_, ctx) => ctx.state.has(1), { setup: (ctx$) => new Set([ctx.params.most]) })"),
    ": FlowSetupContext<{ most: number }>",
    "",
    /whose parameter is annotated/,
  ],
  [
    "an option",
    flow("sales.filter(() => true, { setup: (ctx) => ctx.task.id, $: 2 })"),
    "attempts",
    "tries",
    /'tries'/,
  ],
  [
    "a helper's rows",
    `const dear = <P>(rows: Rows<{ price: number }, P>) => rows.filter((row, ctx: Context<P>) => row.price > ctx.task.index);
    ${flow("dear($).filter((_, ctx) => ctx.params.most > 0)")}`,
    "sales",
    "shops",
    /'price' is missing/,
  ],
  [
    "a generic helper",
    `const year = <T extends { day: string }>(rows: Rows<T>) =>
      rows.distinct("day").extend("year", z.string(), (row) => row.day.slice(0, 4)).filter((row) => row.year > "2");
    ${flow('year(sales).pick("year", "$")')}`,
    "price",
    "prize",
    NO_FIELD,
  ],
  [
    "a field that is written",
    flow("sales.write(to.csv({ value: z.object({ $: z.number() }) }))"),
    "price",
    "n",
    /field n, which/,
  ],
  [
    "a null that is written",
    flow("sales.write(to.csv({ value: z.object({ $: z.number() }) }))"),
    "price",
    "tip",
    /tip may be null/,
  ],
  [
    "a type that is written",
    flow("sales.write(to.csv({ value: z.object({ $: z.number() }) }))"),
    "price",
    "day",
    /day is a string/,
  ],
  ["a table to write", flow("sales.write(to.sql({ $ }))"), 'table: "t"', 'mode: "insert"', /'table' is missing/],
  [
    "a row key to write",
    flow('shops.rename({ country: "$" }).write(to.hbase({ table: "t" }))'),
    "key",
    "k",
    /field key, which/,
  ],
  [
    "a single value to write",
    flow('sales.pick("day"$).write(to.text({ value: z.string() }))'),
    "",
    ', "tip"',
    /field value, which/,
  ],
  [
    "the main output",
    'defineFlow({ name: "f", input: sales, build: (rows) => ({ $: rows.write(to.csv()) }) });',
    "output",
    "all",
    /'output' is missing/,
  ],
  [
    "an integer beside a bigint",
    flow('sales.pick("shopId").rename({ shopId: "id" }).union(shops.pick("id")).filter((row) => row.id + $ > 0)'),
    "1n",
    "1",
    /'bigint' and '1'/,
  ],
  ["an output", flow("sales.write($.text())"), "to", "from", /"input"' is not assignable/],
  [
    "what build returns",
    'defineFlow({ name: "f", input: sales, build: (rows) => rows$ });',
    ".write(to.nothing())",
    "",
    /Built/,
  ],
  ["a position", reading("from.text($)", "key"), "{ key: z.int() }", "", /key is no field/],
  ["a key that is data", reading("from.$", "key"), "wholeFile()", 'sql({ table: "t", value: N })', /key is no field/],
  ["a value that is no object", reading("from.jsonl({ value: $ })", "value"), "z.array(N)", "N", /value is no field/],
  [
    "a transformed row",
    reading("from.jsonl({ value: N.$ })", "n"),
    "transform((n) => n).pipe(N)",
    "nullable()",
    /n is no field/,
  ],
  [
    "a flow's option",
    'defineFlow({ name: "f", input: sales, $: [], build: (r) => r.write(to.csv()) });',
    "external",
    "side",
    /'side'/,
  ],
  [
    "input beside inputs",
    'defineFlow({ name: "f", input: sales, $ build: (rows) => rows.write(to.parquet()) });',
    "",
    "inputs: { sales },",
    /either input or inputs/,
  ],
  [
    "a job's output",
    'defineJob({ name: "j", input: sales, output: to.csv($) });',
    "{ value: N }",
    "",
    /needs a value schema/,
  ],
  [
    "a job's named output",
    'defineJob({ name: "j", input: sales, output: to.text(), outputs: { a: to.sql({ table: "t"$ }) } });',
    ", value: N",
    "",
    /needs a value schema/,
  ],
  ["a step's input", pipeline('await p.step("b", copy, { input: a.$ })'), "output", "outputs.all", /'n' is missing/],
  [
    "a step's parameters",
    pipeline('await p.step("b", count, { input: a.outputs.all$ })'),
    ", params: { least: 1 }",
    "",
    /params/,
  ],
  ["a step's counter", pipeline("a.counters.$"), "seen", "sen", /'sen' does not exist/],
  [
    "a step's rows",
    pipeline("const [[key, row]]: [null, { n: $ }][] = await a.output.toArray()"),
    "number",
    "string",
    /'string'/,
  ],
  [
    "a test of generated code",
    `import generated from "${join(packageRoot, "jobs/warehouse/discounts/generated/index.js")}";
    (await testJob(generated).run({ inputs: { lineitem: [] } })).output[0][1].$.toFixed();`,
    "given_away",
    "saving",
    /'saving' does not exist/,
  ],
  ["a test's rows", "await testJob({ source: copy }).run({ input: [[0, { n: $ }]] });", "1", '"1"', /'string' is not/],
  [
    "a test's output",
    "(await testJob({ source: copy }).run({ input: [] })).output[0][1].$;",
    "n",
    "m",
    /'m' does not exist/,
  ],
];
