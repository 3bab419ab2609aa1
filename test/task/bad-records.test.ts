import { describe, expect, test, vi } from "vitest";
import { MillraceError, TransientError } from "../../runtime/base/errors.js";
import { hideVariables } from "../../runtime/base/redact.js";
import { jobSource, wireJob } from "../support/project.js";
import { runOn, textOf } from "./inline.js";

const SUMS = `input: from.keyValue({ key: z.string(), value: z.int() }), shuffle: { key: z.string(), value: z.int() },
  output: to.text({ key: z.string(), value: z.int() }), outputs: { seen: to.text() }, counters: ["calls"]`;

const EFFECTS = `ctx.emit(key, 1); ctx.count("calls"); ctx.outputs.seen.emit(null, key); ctx.file("named").emit(key, 0);`;

describe.each([
  ["a synchronous", "", "{}"],
  ["an async", "async", "{}"],
  ["a concurrent", "async", "{ concurrency: 3 }"],
])("with %s mapper and reducer", (_style, prefix, stage) => {
  const wire = () =>
    wireJob({
      "job.ts": jobSource(`${SUMS}, map: ${stage}, reduce: ${stage}`),
      "mapper.ts": `export const map = ${prefix} (key, value, ctx) => {
        ${EFFECTS}
        if (key === "throws") throw new Error("no good");
        if (key === "rejects") ctx.reject("not wanted");
        if (key === "wrong") ctx.emit(key, Number.NaN);
      };`,
      "reducer.ts": `export const reduce = ${prefix} (key, values, ctx) => {
        ${EFFECTS}
        if (key === "group") throw new Error("bad group");
      };`,
    });
  const lines = ["a\t1", "throws\t2", "b\tx", "rejects\t3", "group\t1", "wrong\t4", "z\t5"];

  test("bad records are set aside in order, and nothing that their calls did remains", async () => {
    const ran = await runOn(await wire(), { "in.txt": textOf(lines) }, { maxBadRecords: 5 });
    expect(ran.lines).toEqual(["a\t1", "z\t1"]);
    expect(ran.files).toMatchObject({
      "seen-m-00000": "a\ngroup\nz\n",
      "seen-r-00000": "a\nz\n",
      "named-r-00000": "a\t0\nz\t0\n",
    });
    expect(ran.counters).toMatchObject({ calls: 5, BAD_RECORDS: 5, MAP_OUTPUT_RECORDS: 3 });
    expect(ran.rejected).toMatchObject([
      { offset: 4, line: 2, reason: "no good", raw: "throws\t2", path: expect.stringMatching(/in\.txt$/) },
      { line: 3, reason: expect.stringMatching(/"x"/), raw: "b\tx" },
      { line: 4, reason: "not wanted" },
      { line: 6, reason: expect.stringMatching(/V2.*NaN/) },
      { key: '"group"', reason: "bad group" },
    ]);
  });

  test("by default the first one fails the task for good, and says where it is", async () => {
    const failure = await runOn(await wire(), { "in.txt": textOf(lines) }).catch((error) => error);
    expect(failure).toBeInstanceOf(MillraceError);
    expect(failure.message).toMatch(
      /^The mapper failed in .*in\.txt, line 2, offset 4: no good\nRecord: "throws\\t2"\n.*--max-bad-records/,
    );
    await expect(runOn(await wire(), { "in.txt": "group\t1\n" })).rejects.toThrow(
      'The reducer failed on the key "group": bad group',
    );
  });

  test("one more than the limit fails the task", async () => {
    await expect(runOn(await wire(), { "in.txt": textOf(lines) }, { maxBadRecords: 2 })).rejects.toThrow(
      /line 4.*not wanted.*more bad records than --max-bad-records 2/s,
    );
  });
});

const mapOnly = (mapper, more = "") =>
  wireJob({
    "job.ts": jobSource(
      `input: from.text(), output: to.jsonl({ value: z.object({ items: z.array(z.int()) }) }), ${more}`,
    ),
    "mapper.ts": mapper,
  });

test("held emits are copies, and a call that emits more than fits in memory is kept or dropped whole", async () => {
  const job = await mapOnly(`export const map = (_, line, ctx) => {
    const reused = { items: [0] };
    for (let n = 0; n < 60_000; n++) { reused.items[0] = n; ctx.emit(null, reused); }
    if (line === "bad") throw new Error("late");
  };`);
  const ran = await runOn(job, { "in.txt": "bad\ngood\n" }, { maxBadRecords: 1 });
  expect(ran.lines).toEqual(Array.from({ length: 60_000 }, (_, n) => `{"items":[${n}]}`));
});

test("a secret in an error's message does not reach _rejected/", async () => {
  vi.stubEnv("API_KEY", "canary-secret");
  hideVariables(["API_KEY"]);
  const job = await mapOnly(
    `export const map = (_, line, ctx) => { throw new Error("401 for " + ctx.env.API_KEY); };`,
    "env: z.object({ API_KEY: z.string() })",
  );
  const { rejected } = await runOn(job, { "in.txt": "a\n" }, { maxBadRecords: 1 }).finally(vi.unstubAllEnvs);
  expect(rejected).toMatchObject([{ reason: "401 for ***" }]);
});

test("a dropped connection is no bad record: the task is tried again", async () => {
  const job = await mapOnly(`export const map = async () => {
    throw new TypeError("fetch failed", { cause: Object.assign(new Error("reset"), { code: "ECONNRESET" }) });
  };`);
  await expect(runOn(job, { "in.txt": "a\n" }, { maxBadRecords: 9 })).rejects.toThrow(TransientError);
});

test("a stage that declares attempts is tried again after it throws, but not after it rejects a record", async () => {
  const job = await mapOnly(
    `export const map = (_, line, ctx) => { if (line === "reject") ctx.reject("no"); throw new Error("503"); };`,
    "map: { attempts: 3 }",
  );
  await expect(runOn(job, { "in.txt": "a\n" })).rejects.toThrow(TransientError);
  await expect(runOn(job, { "in.txt": "reject\n" })).rejects.toThrow(MillraceError);
});

test("a combiner's failure names its key, and cannot be caught by the mapper or set aside", async () => {
  const job = await wireJob({
    "job.ts":
      jobSource(`input: from.text(), shuffle: { key: z.string(), value: z.int(), combine: true }, reduce: "identity",
      output: to.text({ key: z.string(), value: z.int() })`),
    "mapper.ts": "export const map = (_, line, ctx) => { try { ctx.emit(line, Number.MAX_SAFE_INTEGER); } catch {} };",
    "combiner.ts": 'import { sum } from "millrace"; export const combine = (_, counts) => sum(counts);',
  });
  for (const maxBadRecords of [0, 5000]) {
    await expect(runOn(job, { "in.txt": "big\n".repeat(2000) }, { maxBadRecords })).rejects.toThrow(
      /The combiner failed on the key "big": .*safe integer/,
    );
  }
});

describe("the record that fails a run has its line in any split", () => {
  const value = "{ value: z.object({ id: z.int(), note: z.string() }) }";
  const rows = (row) => Array.from({ length: 60 }, (_, index) => row(index === 50 ? '"x"' : index));
  test.each([
    [`from.text(${value})`, rows((id) => `${id}\té`).join("\r\n"), 51],
    [`from.keyValue({ key: z.int(), value: z.string() })`, `\ufeff\n\n${rows((id) => `${id}\té`).join("\r")}`, 53],
    [`from.jsonl(${value})`, rows((id) => `{"id":${id},\r"note":""}`).join("\n"), 51],
    [`from.csv(${value})`, `id;note\n${rows((id) => `${id};"two\nlines"`).join("\n")}`, 102],
  ])("%s", async (input, text, line) => {
    const job = await wireJob({
      "job.ts": jobSource(`input: ${input}, output: to.text()`),
      "mapper.ts": "export const map = () => {};",
    });
    for (const splitSize of [undefined, 100, 137]) {
      await expect(runOn(job, { in: text }, { splitSize })).rejects.toThrow(`/in, line ${line}, offset `);
    }
  });
});
