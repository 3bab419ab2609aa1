import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { bundleJob } from "../../runtime/project/cached-bundle.js";
import { selectFolders } from "../../runtime/project/folders.js";
import { generate } from "../../runtime/project/generate.js";
import { typeCheck } from "../../runtime/project/type-check.js";
import { jobSource, makeFolder } from "../support/project.js";

const TEXT = "input: from.text(), output: to.text(),";
const VISIT = "key: z.object({ user: z.string(), ts: z.int() }), value: z.null()";
const PAIRS = "key: z.string(), value: z.int()";

/** `$` stands for the accepted text and then for the rejected one. */
const declarations = [
  ["an unknown option", `${TEXT} $: ["a"]`, "counters", "counter", /counter is no option/],
  [
    "an unknown shuffle option",
    `${TEXT} shuffle: { ${PAIRS}, $: true }`,
    "combine",
    "combiner",
    /combiner is no option/,
  ],
  [
    "an unknown format option",
    'output: to.text(), input: from.text({ $: "|" })',
    "delimiter",
    "delimeter",
    /'delimeter' does not exist|input\.delimeter is no option/,
  ],
  [
    "an unknown order of dates",
    'output: to.text(), input: from.text({ dateOrder: "$" })',
    "dmy",
    "DMY",
    /"DMY"' is not assignable|input\.dateOrder must be "dmy" or "mdy"/,
  ],
  ["an unknown stage option", `${TEXT} map: { attempts: 2, $: 2 }`, "maxTasks", "retries", /retries is no option/],
  [
    "grouping by no field",
    `${TEXT} shuffle: { ${VISIT}, groupBy: ["$"] }`,
    "user",
    "usr",
    /usr is no field|names "usr"/,
  ],
  [
    "ordering by no field",
    `${TEXT} shuffle: { ${VISIT}, order: { $: "desc" } }`,
    "ts",
    "time",
    /time is no field|names "time"/,
  ],
  [
    "grouping a key that is no object",
    `${TEXT} shuffle: { key: $, value: z.null(), groupBy: ["length"] }`,
    "z.object({ length: z.int() })",
    "z.string()",
    /length is no field|must be a z\.object/,
  ],
  [
    "partitioning by no field",
    'input: from.text(), output: to.csv({ value: z.object({ day: z.int(), n: z.int() }), partitionBy: ["$"] })',
    "day",
    "dya",
    /"dya"' is not assignable|output\.partitionBy names "dya", but the output's fields are day, n/,
  ],
  [
    "partitioning text by no field of its key",
    'input: from.text(), output: to.text({ key: z.object({ day: z.int() }), partitionBy: ["$"] })',
    "day",
    "dya",
    /partitionBy names "?dya/,
  ],
  [
    "a partition field that is a list",
    `${TEXT} outputs: { o: to.parquet({ key: z.object({ a: $ }), value: z.int(), partitionBy: ["a"] }) }`,
    "z.date().nullable()",
    "z.array(z.int())",
    /is not assignable to type 'never'|outputs\.o\.partitionBy names "a", but only a string/,
  ],
  ["input beside inputs", `${TEXT} $: { a: from.text() }`, "side", "inputs", /either input or inputs/],
  ["no input", "output: to.text(), $: { a: from.text() }", "inputs", "side", /'input' is missing|input is missing/],
  [
    "an output as an input",
    "output: to.text(), input: $.text()",
    "from",
    "to",
    /"output"' is not assignable|must be made by from/,
  ],
  ["reduce with no shuffle", `${TEXT} $: { attempts: 2 }`, "map", "reduce", /reduce needs a shuffle/],
  ["an unknown partitioner", `${TEXT} shuffle: { ${PAIRS}, partition: "$" }`, "range", "ranged", /"range"/],
  [
    "an identity map that changes types",
    `${TEXT} map: "identity", shuffle: { key: z.number(), value: $ }`,
    "z.string().nullable()",
    "z.int()",
    /identity map needs K1 and V1 to fit K2 and V2|V1 is string and V2 is number/,
  ],
  [
    "an identity map that does not fit one input",
    `inputs: { a: from.text(), b: from.jsonl({ value: $ }) }, map: "identity", output: to.text({ key: z.int() })`,
    'z.enum(["x"])',
    "z.boolean()",
    /identity map needs K1 and V1 to fit K3 and V3|inputs\.b\.value is boolean and V3 is string/,
  ],
  [
    "an identity reduce that changes types",
    `input: from.text(), shuffle: { ${VISIT} }, reduce: "identity", output: to.text({ key: z.object({ $ }), value: z.null() })`,
    "user: z.string()",
    "user: z.int()",
    /identity reduce needs K2 and V2 to fit K3 and V3|reduce is "identity", but K2 is/,
  ],
] as const;

describe("a declaration", () => {
  const files = declarations.flatMap(([, text, good, bad], index) => [
    [`good${index}/job.ts`, jobSource(text.replace("$", good))],
    [`bad${index}/job.ts`, jobSource(text.replace("$", bad))],
  ]);
  const root = makeFolder(Object.fromEntries(files));
  let errors: string[];
  beforeAll(() => {
    errors = typeCheck(files.map(([name]) => join(root, name)));
  });

  test.each(declarations.map(([name, , , , message], index) => ({ name, message, index })))(
    "with $name fails to compile and to generate, while its twin does both",
    async ({ message, index }) => {
      expect(errors.filter((error) => error.includes(`/bad${index}/job.ts:4:`)).join("\n")).toMatch(message);
      await expect(bundleJob(join(root, `bad${index}`))).rejects.toThrow(message);
      expect(errors.filter((error) => error.includes(`/good${index}/`))).toEqual([]);
      expect((await generate(selectFolders([join(root, `good${index}`)]), { typeCheck: false })).problems).toEqual([]);
    },
  );

  test.each([
    [
      `${TEXT} shuffle: { key: z.string().transform(Number), value: z.null() }`,
      /Job "test": K2 is a transform of an unknown type.*pipe/,
    ],
    [`${TEXT} outputs: { odd: to.jsonl({ value: z.any() }) }`, /outputs\.odd\.value is z\.any\(\)/],
    [`${TEXT} outputs: { output: to.text() }`, /main output's name/],
    [`${TEXT} outputs: { "../up": to.text() }`, /must start with a letter/],
    [`${TEXT} outputs: { "a-b": to.text(), aB: to.text() }`, /too like/],
    [`${TEXT} map: { timeout: "soon" }`, /map\.timeout must be/],
    [`${TEXT} counters: ["BAD_RECORDS"]`, /keeps the name BAD_RECORDS/],
    [`${TEXT} map: () => {}`, /goes in its own file/],
    [`${TEXT} shuffle: { ${PAIRS}, reducers: 0 }`, /shuffle\.reducers must be a whole number/],
    [`${TEXT} shuffle: { key: z.int() }`, /shuffle\.value is missing/],
    [`${TEXT} shuffle: { ${PAIRS}, order: "up" }`, /shuffle\.order must be "asc" or "desc"/],
    [`${TEXT} side: from.text()`, /side must be an object of inputs or outputs by name/],
    [`${TEXT} side: { a: from.text({ pack: "no" }) }`, /side\.a\.pack must be true or false\./],
    [
      `${TEXT} outputs: { a: to.text({ rwa: true }) }`,
      /outputs\.a\.rwa is no option\. The options are key, value, .*raw, .*\./,
    ],
    [`${TEXT} params: z.string()`, /params must be a z\.object/],
    [`${TEXT} external: ["../x"]`, /package names/],
    [`output: to.text(), input: from.custom({ ${PAIRS}, format: { plan() {} } })`, /no open\(\) method/],
  ])("is refused at generation: %s", async (members, message) => {
    await expect(bundleJob(makeFolder({ "job.ts": jobSource(members) }))).rejects.toThrow(message);
  });
});

const JOB = jobSource(`
  input: from.jsonl({ value: z.object({ user: z.string().brand("user"), at: z.string().transform((text) => new Date(text)) }) }),
  side: { names: from.text() },
  shuffle: {
    key: z.object({ user: z.string().brand("user"), ts: z.int() }),
    value: z.object({ count: z.int(), note: z.string().default("") }),
    groupBy: ["user"], combine: true, partition: "custom",
  },
  output: to.text({ key: z.string(), value: z.int() }),
  outputs: { "odd-ones": to.jsonl({ value: z.boolean() }) },
  params: z.object({ least: z.int().default(1) }),
  counters: ["seen"],`);
const mapper = (body: string) => `export const map: t.Mapper = async (_, visit, ctx) => { ${body}; };`;
const reducer = (body: string) => `export const reduce: t.Reducer = (key, values, ctx) => { ${body}; };`;
const STATE = "export const setup = async (ctx: t.SetupContext) => ({ names: await ctx.side.names.toMap() });";
const FUNCTIONS = {
  mapper: mapper(""),
  reducer: reducer(""),
  combiner: "export const combine: t.Combiner = (_, values) => values[0];",
  partitioner:
    "export const partition: t.Partitioner = (key, reducers, ctx) => (key.user.length + ctx.params.least) % reducers;",
};

const functions = [
  [
    "emits the wrong value",
    "mapper",
    mapper("ctx.emit({ user: visit.user, ts: visit.at.getTime() }, { count: $ })"),
    "1",
    '"1"',
    /'string' is not assignable to type 'number'/,
  ],
  ["drops a brand", "mapper", mapper("ctx.emit({ user: $, ts: 1 }, { count: 1 })"), "visit.user", '"ann"', /brand/],
  ["counts an undeclared counter", "mapper", mapper('ctx.count("$")'), "seen", "sen", /"sen"/],
  [
    "reads an undeclared parameter",
    "mapper",
    mapper("ctx.params.$.toFixed()"),
    "least",
    "most",
    /'most' does not exist/,
  ],
  [
    "misreads its state",
    "mapper",
    STATE + mapper("ctx.state.names.get($)?.trim()"),
    "1",
    '"a"',
    /'string' is not assignable/,
  ],
  [
    "emits wrongly in cleanup",
    "reducer",
    `${reducer("")} export const cleanup: t.ReduceCleanup = (ctx) => ctx.emit("a", $);`,
    "1",
    "null",
    /'null' is not assignable/,
  ],
  [
    "emits wrongly to a named output",
    "reducer",
    reducer('ctx.outputs["odd-ones"].emit(null, $)'),
    "true",
    "1",
    /'number' is not assignable/,
  ],
  [
    "reads a field that is not grouped",
    "reducer",
    reducer("$.ts"),
    "[...values.entries()][0][0]",
    "key",
    /'ts' does not exist/,
  ],
  [
    "changes V2",
    "combiner",
    "export const combine: t.Combiner = (_, values) => $;",
    "({ count: values.length, note: values[0].note.trim() })",
    "values.length",
    /'number' is not assignable/,
  ],
  [
    "returns no partition",
    "partitioner",
    "export const partition: t.Partitioner = (key) => key.$;",
    "user.length",
    "user",
    /not assignable to type 'number'/,
  ],
] as const;

describe("a function", () => {
  const folder = (name: string, module: string, source: string) => [
    [`${name}/job.ts`, JOB],
    ...Object.entries({ ...FUNCTIONS, [module]: source }).map(([file, text]) => [
      `${name}/${file}.ts`,
      `import type * as t from "./generated/types.js";\n${text}\n`,
    ]),
  ];
  const files = functions.flatMap(([, module, text, good, bad], index) => [
    ...folder(`good${index}`, module, text.replace("$", good)),
    ...folder(`bad${index}`, module, text.replace("$", bad)),
  ]);
  const root = makeFolder(
    Object.fromEntries([...files, ...folder("bare", "combiner", "export const combine = () => 1;")]),
  );
  let problems: readonly string[];
  beforeAll(async () => {
    ({ problems } = await generate(selectFolders([root])));
  });

  test.each(functions.map(([name, module, , , , message], index) => ({ name, module, message, index })))(
    "that $name fails with its file and line, while its twin compiles",
    ({ module, message, index }) => {
      const own = problems.filter((problem) => problem.includes(`/bad${index}/`));
      expect(own).toEqual([expect.stringContaining(`/${module}.ts:2:`)]);
      expect(own[0]).toMatch(message);
      expect(problems.filter((problem) => problem.includes(`/good${index}/`))).toEqual([]);
    },
  );

  test("with no annotation is checked all the same", () => {
    expect(problems.find((problem) => problem.includes("/bare/"))).toMatch(/Combiner/);
  });
});
