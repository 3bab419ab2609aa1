import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "millrace/runtime";
import { testJob } from "millrace/testing";
import { expect, onTestFinished, test } from "vitest";
import links from "./links/generated/index.js";

const sample = join(import.meta.dirname, "sample.txt");

function pairsIn(file: string): string[][] {
  return readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
}

/** Power iteration, with a page that has no links linking to every page. */
function directRanks(edges: string[][], damping: number): Record<string, number> {
  const pages = [...new Set(edges.flat())];
  let ranks = Object.fromEntries(pages.map((page) => [page, 1 / pages.length]));
  for (let round = 0; round < 200; round++) {
    const next = Object.fromEntries(pages.map((page) => [page, (1 - damping) / pages.length]));
    for (const page of pages) {
      const linked = edges.filter(([from]) => from === page).map(([, to]) => to);
      const targets = linked.length > 0 ? linked : pages;
      for (const target of targets) next[target] += (damping * ranks[page]) / targets.length;
    }
    ranks = next;
  }
  return ranks;
}

test("a page that is only linked to has no links, and a repeated link counts once", async () => {
  const { output, counters } = await testJob(links).run({
    input: [
      ["a", "b"],
      ["a", "b"],
    ],
  });
  expect(output).toEqual([
    ["a", { rank: 1, links: ["b"] }],
    ["b", { rank: 1, links: [] }],
  ]);
  expect(counters.stranded).toBe(1);
});

test("the ranks are those of a direct computation, highest first, and the loop ends by itself", async () => {
  const folder = mkdtempSync(join(tmpdir(), "page-rank-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const output = join(folder, "ranks");
  const params = { damping: 0.8, tolerance: 1e-7 };
  const { steps } = await run({
    job: import.meta.dirname,
    input: sample,
    output,
    params,
    workDir: join(folder, "work"),
    redis: false,
  });

  const expected = directRanks(pairsIn(sample), params.damping);
  const ranks = pairsIn(join(output, "part-r-00000")).map(([page, rank]) => ({ page, rank: Number(rank) }));
  expect(ranks.map(({ page }) => page).sort()).toEqual(Object.keys(expected).sort());
  for (const { page, rank } of ranks) expect(rank).toBeCloseTo(expected[page], 6);
  expect(ranks).toEqual(ranks.toSorted((a, b) => b.rank - a.rank));
  expect(steps?.at(-2)?.counters).toMatchObject({ moved: 0 });
});
