import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeFolder, wireJob } from "../support/project.js";
import { runJob } from "../support/run.js";
import { runFlow } from "./support.js";

/** `build` is on line 6, and what follows its first line break on line 7. */
const flowOf = (build: string, members = "", preamble = "") => ({
  "flow.ts": `import { decimal, defineFlow, from, to } from "millrace";
import * as z from "zod";
${preamble}
export default defineFlow({ name: "test", ${members}
  input: from.jsonl({ value: z.object({ n: z.int(), word: z.string().optional() }) }),
  build: (rows, params) => ${build} });`,
});

const linesOf = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const numbers = (count: number) => Array.from({ length: count }, (_, n) => ({ n }));
const column = (rows: object[], name = "n") => rows.map((row) => row[name]);

async function run(files: Record<string, string>, rows: object[], request = {}) {
  return runFlow(await wireJob(files), { input: [makeFolder({ "a.jsonl": linesOf(rows) })] }, request);
}

test("a sum that overflows fails the run, though a reduce catches the error", async () => {
  const emit = "(_key, _rows, ctx) => { try { ctx.emit({ big: 2 ** 52 }); } catch {} }";
  const chain = `rows.groupBy("n").reduce(z.object({ big: z.int() }), ${emit}).aggregate((a) => ({ all: a.sum("big") }))`;
  await expect(run(flowOf(`${chain}.write(to.jsonl())`), numbers(3))).rejects.toThrow(/15 digits/);
});

describe("a bad record", () => {
  const ALLOW = { maxBadRecords: 100 };

  test.each([
    ["a reject", '(row, ctx) => row.n === 1 ? ctx.reject("odd one") : row.n', /odd one/],
    ["a throw", '(row) => { if (row.n === 1) throw new Error("odd one"); return row.n; }', /odd one/],
    ["an async throw", 'async (row) => { if (row.n === 1) throw new Error("odd one"); return row.n; }', /odd one/],
    ["a value that does not fit", "(row) => (row.n === 1 ? 0.5 : row.n)", /0\.5/],
  ])("from %s leaves only its own branch", async (_, make, reason) => {
    const files = flowOf(`({ before: rows.write(to.jsonl()),
      output: rows.extend("m", z.int(), ${make}).write(to.jsonl()),
      total: rows.aggregate((a) => ({ n: a.count() })).write(to.jsonl()),
      after: rows.filter(() => true).write(to.jsonl()) })`);
    const { rowsOf, counters } = await run(files, numbers(3), ALLOW);
    expect(column(rowsOf("output"), "m")).toEqual([0, 2]);
    expect([column(rowsOf("before")), column(rowsOf("after")), rowsOf("total")]).toEqual([
      [0, 1, 2],
      [0, 1, 2],
      [{ n: 3 }],
    ]);
    expect(counters.BAD_RECORDS).toBe(1);
    const [rejected] = rowsOf("_rejected");
    expect(rejected).toMatchObject({
      reason: expect.stringMatching(reason),
      path: expect.stringContaining("a.jsonl"),
      offset: 8,
    });
    expect(JSON.stringify(rejected)).toContain("flow.ts:7");
  });

  test("among the rows of one explode leaves the others", async () => {
    const files = flowOf(`rows.explode("m", z.int(), () => [1, 2, 3])
      .filter((row, ctx) => row.m !== 2 || ctx.reject("two")).write(to.jsonl())`);
    const { rowsOf, counters } = await run(files, numbers(2), ALLOW);
    expect(column(rowsOf("output"), "m")).toEqual([1, 3, 1, 3]);
    expect(counters.BAD_RECORDS).toBe(2);
  });

  test("in rows that are used twice counts once", async () => {
    const files = flowOf(`{ const good = rows.filter((row, ctx) => row.n !== 1 || ctx.reject("one"));
      return good.join(good, { on: { n: "n" }, kind: "semi" }).union(good).sortBy({ n: "asc" }).write(to.jsonl()); }`);
    const { rowsOf, counters } = await run(files, numbers(3), ALLOW);
    expect(column(rowsOf("output"))).toEqual([0, 0, 2, 2]);
    expect(counters.BAD_RECORDS).toBe(1);
  });

  test("after a shuffle names the flow's line", async () => {
    const files = flowOf(`rows.groupBy("n").aggregate((a) => ({ count: a.count() }))
      .filter((row, ctx) => row.n !== 1 || ctx.reject("one")).sortBy({ n: "asc" }).write(to.jsonl())`);
    const { rowsOf } = await run(files, numbers(3), ALLOW);
    expect(column(rowsOf("output"))).toEqual([0, 2]);
    expect(rowsOf("_rejected").map((record) => JSON.stringify(record))).toEqual([expect.stringContaining("flow.ts:7")]);
  });

  test("that is a group leaves none of what its reducer emitted", async () => {
    const files = flowOf(`rows.groupBy("n").reduce(z.object({ n: z.int() }), ({ n }, _, ctx) => {
      ctx.emit({ n }); if (n === 1) ctx.reject("one"); }).sortBy({ n: "asc" }).write(to.jsonl())`);
    const { rowsOf, counters } = await run(files, numbers(3), ALLOW);
    expect([column(rowsOf("output")), counters.BAD_RECORDS]).toEqual([[0, 2], 1]);
  });

  test("of a fold is counted by none of its aggregates", async () => {
    const files = flowOf(`rows.aggregate((a) => ({ count: a.count(), total: a.fold(z.int(), ({ n }) => {
      if (n === 1) throw new Error("one"); return n; }, (x, y) => x + y) })).write(to.jsonl())`);
    const { rowsOf, counters } = await run(files, numbers(4), ALLOW);
    expect([rowsOf("output"), counters.BAD_RECORDS]).toEqual([[{ count: 3, total: 5 }], 1]);
  });

  test("fails the run by default, with both places", async () => {
    const files = flowOf(`rows
      .filter((row, ctx) => row.n !== 1 || ctx.reject("odd one")).write(to.jsonl())`);
    const error = await runJob(files, { files: { "a.jsonl": linesOf(numbers(3)) } }).catch((error) => error);
    for (const part of ["odd one", "flow.ts:7", "a.jsonl"]) expect(error.message).toContain(part);
  });
});

describe("a function", () => {
  test("has its own state, which setup makes once a task", async () => {
    const files = flowOf(
      `rows.extend("a", z.int(), (_, ctx) => ctx.state.next++, { setup: (ctx) => (ctx.count("setups"), { next: ctx.params.first }) })
        .extend("b", z.string(), (_, ctx) => ctx.state, { setup: async (ctx) => ctx.task.id })
        .groupBy("a", "b").reduce(z.object({ a: z.int(), b: z.string() }),
          (key, _, ctx) => ctx.emit({ a: key.a + ctx.state, b: key.b }), { setup: () => 100 }).write(to.jsonl())`,
      'params: z.object({ first: z.int() }), counters: ["setups"],',
    );
    const { rowsOf, counters } = await run(files, numbers(9), { params: { first: 5 }, splitSize: 24 });
    const tasks = new Set(column(rowsOf("output"), "b"));
    expect([tasks.size, counters.setups]).toEqual([3, 3]);
    for (const task of tasks) {
      const own = column(
        rowsOf("output").filter(({ b }) => b === task),
        "a",
      ).sort();
      expect(own).toEqual(own.map((_, index) => 105 + index));
    }
  });

  test("keeps its own concurrency, and the order of its rows", async () => {
    const files = flowOf(
      `rows.extend("a", z.int(), busy, { setup, concurrency: 5 }).extend("b", z.int(), busy, { setup })
        .extend("c", z.int(), busy, { setup, concurrency: 2 }).write(to.jsonl())`,
      "",
      `const setup = () => ({ calls: 0 }); const busy = async ({ n }, { state }) => { const calls = ++state.calls; await new Promise((done) => setTimeout(done, 5 - (n % 5))); state.calls--; return calls; };`,
    );
    const rows = (await run(files, numbers(40))).rowsOf("output");
    expect(column(rows)).toEqual(column(numbers(40)));
    const [a, b, c] = ["a", "b", "c"].map((name) => Math.max(...column(rows, name)));
    expect([a, b]).toEqual([5, 1]);
    expect(c).toBeLessThanOrEqual(2);
  });

  test("that returns a promise is told to be async, however many bad records are allowed", async () => {
    const files = flowOf("rows.filter((row) => Promise.resolve(row.n > 1)).write(to.jsonl())");
    await expect(run(files, numbers(4), { maxBadRecords: 100 })).rejects.toThrow(/Declare it with async/);
  });

  test("knows its source until a shuffle", async () => {
    const files = flowOf(`rows.extend("before", z.string(), (_, ctx) => ctx.source.path).distinct("n")
      .extend("after", z.boolean(), (_, ctx) => ctx.source === undefined).write(to.jsonl())`);
    const [row] = (await run(files, numbers(1))).rowsOf("output");
    expect(row).toMatchObject({ before: expect.stringContaining("a.jsonl"), after: true });
  });

  test("is called once for rows that are used twice", async () => {
    const files = flowOf(
      `{ const tagged = rows.extend("tag", z.number(), (_, ctx) => (ctx.count("calls"), Math.random())).pick("tag");
        return tagged.join(tagged.distinct(), { on: { tag: "tag" } }).write(to.jsonl()); }`,
      'counters: ["calls"],',
    );
    const { rowsOf, counters } = await run(files, numbers(20));
    expect([rowsOf("output").length, counters.calls]).toEqual([20, 20]);
  });
});

describe("build", () => {
  const PARAMS = "params: z.object({ least: z.int(), all: z.boolean() }),";

  test.each([
    ["a condition", "(params.all ? rows : rows.distinct())", "all"],
    ["arithmetic", "rows.where({ n: { gt: params.least + 1 } })", "least"],
    ["a text", 'rows.where({ word: "w".concat(params.least) })', "least"],
    ["a function", "rows.filter((row) => row.n > params.least)", "least"],
    ["a condition as well as a where", "(params.least ? rows : rows.distinct()).where({ n: params.least })", "least"],
  ])("is refused for a parameter in %s", async (_, chain, name) => {
    await expect(wireJob(flowOf(`${chain}.write(to.jsonl())`, PARAMS))).rejects.toThrow(new RegExp(`params\\.${name}`));
  });

  test.each(["(least ? rows : rows.distinct())", "rows.filter((row) => row.n === least)"])(
    "is refused for a parameter that a where takes too: %s",
    async (chain) => {
      const build = `{ const { least } = params; return ${chain}.where({ n: least }).write(to.jsonl()); }`;
      await expect(wireJob(flowOf(build, PARAMS))).rejects.toThrow(/params\.least/);
    },
  );

  test("may give a parameter to where and top, by any name", async () => {
    const build = `{ const { least } = params;
      return rows.where({ n: { gte: least } }).filter((_, { params }) => params.all).top(least, { n: "asc" }).write(to.jsonl()); }`;
    const { rowsOf } = await run(flowOf(build, PARAMS), numbers(9), { params: { least: 2, all: true } });
    expect(column(rowsOf("output"))).toEqual([2, 3]);
  });

  test.each([
    ["a bound", "rows.where({ n: { lt: process.pid } })"],
    ["a count", 'rows.top(process.pid, { n: "asc" })'],
    ["a name", 'rows.rename({ n: "n".concat(process.pid) })'],
  ])("fails the run if %s differs between processes", async (_, chain) => {
    const input = join(makeFolder({ "a.jsonl": linesOf(numbers(3)) }), "a.jsonl");
    await expect(runJob(flowOf(`${chain}.write(to.jsonl())`), { input })).rejects.toThrow(/builds another graph/);
  });
});
