/** After any edit, a run with a used cache gives what a run from nothing does. `REUSE_ROUNDS=100` searches further. */
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { makeFolder } from "../support/project.js";
import { cachedFiles, EDITS, Project } from "./support.js";

const ROUNDS = Number(process.env.REUSE_ROUNDS ?? 4);
const SEED = Number(process.env.TEST_SEED ?? 1);
const WORDS = ["mill", "race", "pond", "wheel", "named", "index", "bad"];
const ON_FILES = ["write", "write", "remove", "rewrite"];
const OTHERS = ["code", "code", "params", "side", "zone", "evict", "damage"];

const anyEdit = fc.record({
  kind: fc.constantFrom(...ON_FILES, ...ON_FILES, ...OTHERS),
  n: fc.nat(2),
  pick: fc.noBias(fc.nat(1000)),
  words: fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 5 }),
});

const asText = (words: string[]): string => words.map((word) => `${word}\n`).join("");
const asRows = (words: string[]): string =>
  words.map((word, n) => (word === "bad" ? "{\n" : `${JSON.stringify({ word, n })}\n`)).join("");

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["pipeline", ".", /./],
  ["map-only job", "parse", /parse|shared/],
  ["job with a shuffle", "count", /count|node_modules/],
  ["sort", "sort", /sort/],
  ["flow", "totals", /totals/],
])(
  "a %s",
  async (_, job, itsFiles) => {
    const project = new Project();
    const readsText = job === "." || job === "parse";
    const spell = readsText ? asText : asRows;
    const input = makeFolder({ b: spell(["mill", "index", "bad"]), d: spell(["named", "mill"]), f: spell(["race"]) });
    const more = makeFolder({ rows: asRows(["mill", "race", "wheel"]) });
    let by = 1;
    const run = (options: object) => {
      const inputs = { job, input: job === "totals" ? { rows: input, more } : input };
      return project.run({ ...inputs, ...(readsText ? { params: { by } } : { params: {}, side: {} }), ...options });
    };
    const apply = ({ kind, n, pick, words }): void => {
      const of = <Item>(items: Item[]): Item => items[pick % items.length];
      const file = join(input, of(readdirSync(input)));
      if (kind === "write") writeFileSync(join(input, of([..."abcdefg"])), spell(words));
      if (kind === "remove" && readdirSync(input).length > 1) rmSync(file);
      if (kind === "rewrite") {
        const { atime, mtime } = statSync(file);
        writeFileSync(
          file,
          readFileSync(file, "utf8").replace(/mill|race/g, (word) => (word === "mill" ? "race" : "mill")),
        );
        utimesSync(file, atime, mtime);
      }
      if (kind === "code") project.edit(of(Object.keys(EDITS).filter((name) => itsFiles.test(name))) as never, n);
      if (kind === "params") by = n;
      if (kind === "side") writeFileSync(join(project.bonus, "bonus.tsv"), `mill\t${n}\n`);
      if (kind === "side") writeFileSync(join(more, "rows"), asRows(words));
      if (kind === "zone") vi.stubEnv("TZ", ["UTC", "Asia/Tokyo", "America/Lima"][n]);
      const cached = cachedFiles(project.workDir).filter((_, at) => (at + pick) % 7 === 0);
      if (kind === "evict") for (const path of cached) rmSync(path);
      if (kind === "damage") for (const path of cached) writeFileSync(path, readFileSync(path).reverse());
    };

    await run({});
    let reused = 0;
    const rounds = fc.sample(fc.array(anyEdit, { minLength: 1, maxLength: 2 }), {
      seed: SEED + job.length,
      numRuns: ROUNDS,
    });
    for (const [round, edits] of rounds.entries()) {
      edits.forEach(apply);
      const story = JSON.stringify(rounds.slice(0, round + 1));
      const [cached, fresh] = [await run({ concurrency: 2 }), await run({ workDir: makeFolder(), concurrency: 1 })];
      expect(cached.files, story).toEqual(fresh.files);
      expect(cached.summary.counters, story).toEqual(fresh.summary.counters);
      const { steps, stages } = cached.summary;
      for (const { reuse } of steps?.flatMap((step) => step.stages) ?? stages) reused += reuse?.tasks ?? 0;
    }
    // A sort's ranges follow every file, so only a run with no edit is sure to reuse anything.
    if (job !== "sort") expect(reused).toBeGreaterThan(0);

    // Without the flag the same records fall into other files. Only ctx.task.index may tell.
    const records = ({ files }) =>
      Object.values(files)
        .join("")
        .split("\n")
        .filter((line) => !line.includes("index"))
        .sort();
    expect(records(await run({}))).toEqual(records(await run({ cache: false })));
  },
  ROUNDS * 40_000,
);
