import fc from "fast-check";
import { expect, test } from "vitest";
import { sum, words } from "../../dsl/index.js";
import { jobSource, makeFolder, wireJob } from "../support/project.js";
import { runOn, textOf } from "./inline.js";

const mapOnly = (mapper, more = "") =>
  wireJob({ "job.ts": jobSource(`input: from.text(), output: to.text(), ${more}`), "mapper.ts": mapper });

const reducing = (reducer, more = "") =>
  wireJob({
    "job.ts": jobSource(
      `input: from.keyValue(), map: "identity", shuffle: { key: z.string(), value: z.string() }, output: to.text(), ${more}`,
    ),
    "reducer.ts": reducer,
  });

test("setup's result is ctx.state, cleanup may emit, and ctx tells the task and the split", async () => {
  const job = await mapOnly(
    `export const setup = async ({ params }) => ({ total: params.start });
    export const map = (_, line, { state, source, emit }) => { state.total += Number(line); emit(null, source.path.slice(-5) + source.length); };
    export const cleanup = (ctx) => ctx.emit(null, ctx.task.id + " " + ctx.state.total);`,
    "params: z.object({ start: z.int() })",
  );
  const ran = await runOn(job, { "a.txt": "1\n", "b.txt": "20\n" }, { params: { start: "300" } });
  expect(ran.lines).toEqual(["a.txt2", "b.txt3", "m-00000 321"]);
});

test("a wrong, missing or misspelt parameter is refused before anything runs", async () => {
  const job = await mapOnly("export const map = () => {};", "params: z.object({ limit: z.int() })");
  const given = (params) => runOn(job, { "a.txt": "" }, { params });
  await expect(given({ limit: "" })).rejects.toThrow(/limit.*--param/s);
  await expect(given({})).rejects.toThrow(/limit.*--param/s);
  await expect(given({ limt: "1" })).rejects.toThrow('Did you mean "limit"?');
});

test("an environment variable that does not fit is named, and its value is not shown", async () => {
  const job = await mapOnly(
    "export const map = (_, __, ctx) => ctx.emit(null, typeof ctx.env.CALLS_PIN);",
    "env: z.object({ CALLS_PIN: z.int() })",
  );
  await expect(runOn(job, { "a.txt": "x\n" })).rejects.toThrow("CALLS_PIN is not set");
  process.env.CALLS_PIN = "canary";
  await expect(runOn(job, { "a.txt": "x\n" })).rejects.toThrow(/^(?!.*canary).*CALLS_PIN does not fit/);
  process.env.CALLS_PIN = "12";
  expect((await runOn(job, { "a.txt": "x\n" })).lines).toEqual(["number"]);
});

test("concurrent calls overlap up to their limit, and their output keeps input order", async () => {
  const job = await mapOnly(
    `let running = 0, most = 0;
    export const map = async (_, line, ctx) => {
      most = Math.max(most, ++running);
      await new Promise((done) => setTimeout(done, (Number(line) * 7) % 5));
      running--;
      ctx.emit(null, line);
    };
    export const cleanup = (ctx) => ctx.emit(null, "most " + most);`,
    "map: { concurrency: 8 }",
  );
  const numbers = Array.from({ length: 200 }, (_, n) => String(n));
  expect((await runOn(job, { "a.txt": textOf(numbers) })).lines).toEqual([...numbers, "most 8"]);
});

test("a plain function's promise is awaited, even when only some calls return one", async () => {
  const job = await mapOnly(`export const map = (_, line, ctx) =>
    line === "slow" ? new Promise((done) => setTimeout(done, 5)).then(() => ctx.emit(null, line)) : ctx.emit(null, line);`);
  const lines = ["a", "slow", "b", "slow", "c"];
  for (const maxBadRecords of [0, 1])
    expect((await runOn(job, { "a.txt": textOf(lines) }, { maxBadRecords })).lines).toEqual(lines);
});

test("values can be read once, and only during their call", async () => {
  const input = { "a.txt": "a\t1\na\t2\nb\t3\n" };
  const twice = await reducing("export const reduce = (_, values) => { [...values]; [...values.entries()]; };");
  await expect(runOn(twice, input)).rejects.toThrow("can be read only once");
  const kept = await reducing("let last = []; export const reduce = (_, values) => { [...last]; last = values; };");
  await expect(runOn(kept, input)).rejects.toThrow("after its reduce call had ended");
  for (const stage of ["", "reduce: { concurrency: 2 }"]) {
    const inCleanup = await reducing(
      "let last; export const reduce = (_, values) => { last = values; }; export const cleanup = () => { [...last]; };",
      stage,
    );
    await expect(runOn(inCleanup, { "a.txt": "b\tvalue\n".repeat(30_000) })).rejects.toThrow("after its reduce call");
  }
  const first = await reducing("export const reduce = (key, [value], ctx) => ctx.emit(null, key + value);");
  expect((await runOn(first, input)).lines).toEqual(["a1", "b3"]);
});

test("concurrent reducers get all their values, from groups larger than a block too", async () => {
  const job = await reducing(
    `export const reduce = async (key, values, ctx) => {
      await new Promise(setImmediate);
      let count = 0;
      for (const _ of values) if (++count % 5000 === 0) await new Promise(setImmediate);
      ctx.emit(null, key + count);
    };`,
    "reduce: { concurrency: 4 }",
  );
  const ran = await runOn(job, { "a.txt": `a\t\n${"b\tvalue\n".repeat(30_000)}c\t\nc\t\n` }, { taskMemory: 300_000 });
  expect(ran.lines).toEqual(["a1", "b30000", "c2"]);
  expect(ran.results.at(-1).hotKeys[0]).toEqual({ key: '"b"', records: 30_000 });
});

test("a side input is typed, and what one task does to its map does not reach the next", async () => {
  const job = await mapOnly(
    `export const setup = (ctx) => ctx.side.prices.toMap();
    export const map = (_, line, ctx) => { ctx.emit(null, line + ctx.state.get(line).cents++); };`,
    "side: { prices: from.keyValue({ key: z.string(), value: z.object({ cents: z.int() }) }) }",
  );
  const side = { prices: [makeFolder({ "prices.txt": "a\t5\n" })] };
  expect((await runOn(job, { "1.txt": "a\n", "2.txt": "a\n" }, { side, splitSize: 2 })).lines).toEqual(["a5", "a5"]);
});

test("words splits at ASCII white space only", () => {
  expect(words(" a\tb\r\n\f\vc\u00a0d\x00e  f")).toEqual(["a", "b", "c\u00a0d\x00e", "f"]);
  expect(words("")).toEqual([]);
});

test("sum stays exact when a total leaves the safe integers and comes back", () => {
  const big = Number.MAX_SAFE_INTEGER;
  expect(sum([big, 2, -big])).toBe(2);
  expect(sum(new Set([0.5, 1e300]))).toBe(1e300);
  expect(sum([Infinity, 1])).toBe(Infinity);
});

test("a generator function is refused, since it would emit nothing", async () => {
  const files = {
    "job.ts": jobSource("input: from.text(), output: to.text()"),
    "mapper.ts": "export function* map(_, line) { yield [null, line]; }",
  };
  await expect(wireJob(files)).rejects.toThrow("Call ctx.emit in place of yield");
});

test("a combiner gets its key as the schema rewrote it", async () => {
  const job = await wireJob({
    "job.ts": jobSource(`input: from.text(), shuffle: { key: z.string().toLowerCase(), value: z.int(), combine: true },
      reduce: "identity", output: to.text({ key: z.string(), value: z.int() })`),
    "mapper.ts": "export const map = (_, line, ctx) => ctx.emit(line, 0);",
    "combiner.ts": "export const combine = (key) => key.charCodeAt(0);",
  });
  expect((await runOn(job, { "a.txt": "A\nA\n" })).lines).toEqual(["a\t97"]);
});

test("a string that is passed through is written as it was, whatever was read since", async () => {
  const job = await wireJob({
    "job.ts": jobSource(`input: from.text(), shuffle: { key: z.string(), value: z.string() }, reduce: "identity",
      output: to.jsonl({ key: z.string(), value: z.string() })`),
    "mapper.ts": `let previous = "";
      export const map = (_, line, ctx) => { ctx.emit(line, previous); previous = line; };`,
  });
  const lines = Array.from(
    { length: 9000 },
    (_, n) => `${String(n).padStart(4, "0")}${["", "\x01", "\0", "é"][n % 7] ?? "x".repeat(n % 45)}`,
  );
  const ran = await runOn(job, { "a.txt": textOf(lines) });
  expect(ran.lines).toEqual(lines.map((key, n) => JSON.stringify({ key, value: lines[n - 1] ?? "" })));
});

test("words finds the same words in a line that was just read as in any other text", async () => {
  const job = await mapOnly(`import { words } from "millrace";
    export const map = (_, line, ctx) => ctx.emit(null, JSON.stringify([words(line), words(line + " é")]));`);
  const unit = fc.constantFrom(..."ab! \t\v\f\b\x0e\x1f\x7f\0");
  const lines = fc.sample(fc.string({ unit, maxLength: 100, size: "max" }), { seed: 5, numRuns: 500 });
  const expected = lines.map((line) => line.split(/[\t-\r ]/).filter(Boolean));
  const ran = await runOn(job, { "a.txt": lines.map((line, n) => `${line}\n${n % 9 ? "" : "é\n"}`).join("") });
  expect(ran.lines.map((line) => JSON.parse(line)).filter(([[word]]) => word !== "é")).toEqual(
    expected.map((found) => [found, [...found, "é"]]),
  );
});

test("a line's words are shuffled as the mapper leaves them, whatever it does with their array", async () => {
  const job = await wireJob({
    "job.ts": jobSource(`input: from.text(), shuffle: { key: z.string(), value: z.string() }, reduce: "identity",
      output: to.text({ key: z.string(), value: z.string() })`),
    "mapper.ts": `import { words } from "millrace";
      export const map = (_, line, ctx) => {
        const found = words(line);
        if (line.length % 3 === 0) found.reverse();
        if (line.length % 3 === 1) found.fill("z", 1, 3);
        if (line.length % 5 === 0) words(found[0] ?? "");
        for (const word of found) if (word !== "a") ctx.emit(word, word);
      };`,
  });
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(..."abc "), maxLength: 140, size: "max" }), {
    seed: 6,
    numRuns: 500,
  });
  const long = Array.from({ length: 5000 }, (_, n) => `w${n}`).join(" ");
  for (const lines of [texts, [...texts, long, "a\x01 b\0 c"]]) {
    const expected = lines.flatMap((line) => {
      const found = line.split(" ").filter(Boolean);
      return line.length % 3 === 1 ? found.fill("z", 1, 3) : found;
    });
    const ran = await runOn(job, { "a.txt": textOf(lines) });
    const pairs = expected.filter((word) => word !== "a").map((word) => `${word}\t${word}`);
    expect(ran.lines.toSorted()).toEqual(pairs.sort());
  }
});

test("to.text finds a separator anywhere in a string that is passed through", async () => {
  const job = await wireJob({
    "job.ts": jobSource("input: from.text(), output: to.text({ key: z.string(), value: z.int() })"),
    "mapper.ts": `export const map = (_, line, ctx) => { try { ctx.emit(line, 1); } catch { ctx.emit("refused", 1); } };`,
  });
  const clean = Array.from({ length: 70 }, (_, length) => "x".repeat(length + 1));
  const tabbed = clean.flatMap((line) => [...line].map((_, at) => `${line.slice(0, at)}\t${line.slice(at + 1)}`));
  const ran = await runOn(job, { "a.txt": textOf([...clean, ...tabbed]) });
  expect(ran.lines).toEqual([...clean, ...tabbed.map(() => "refused")].map((key) => `${key}\t1`));
});
