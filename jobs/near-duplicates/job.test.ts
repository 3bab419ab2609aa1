import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "millrace/runtime";
import { expect, onTestFinished, test } from "vitest";
import { signatureOf, similarity } from "./min-hash.js";

/** Words `from` to `from + 200` of an endless text. Two that start `d` apart share (198 - d) / (198 + d) of their runs. */
const passage = (from: number) => Array.from({ length: 200 }, (_, at) => `w${from + at}`).join(" ");

test.each([0, 20, 66, 120, 200])("signatures estimate the similarity of passages %i words apart", (distance) => {
  const estimate = similarity(signatureOf(passage(0)), signatureOf(passage(distance)));
  expect(Math.abs(estimate - Math.max(0, 198 - distance) / (198 + distance))).toBeLessThan(0.12);
});

test("a chain of near copies is one group, though its ends differ, and other documents are left out", async () => {
  const folder = mkdtempSync(join(tmpdir(), "near-duplicates-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const chain = Array.from({ length: 8 }, (_, n) => ({ id: `chain-${n}`, text: passage(15 * n) }));
  const others = [
    { id: "copy-2", text: `${passage(1000).toUpperCase()}!` },
    { id: "copy-1", text: passage(1000) },
    { id: "alone", text: passage(2000) },
    { id: "no words", text: "" },
    { id: "none either", text: "?" },
  ];
  const [input, output, workDir] = ["documents.jsonl", "groups", "work"].map((name) => join(folder, name));
  writeFileSync(input, [...others, ...chain].map((document) => JSON.stringify(document)).join("\n"));
  const { steps } = await run({ job: import.meta.dirname, input, output, workDir, redis: false });

  const parts = readdirSync(output).filter((name) => name.startsWith("part-"));
  const rows = parts.flatMap((name) => readFileSync(join(output, name), "utf8").trimEnd().split("\n").slice(1));
  expect(rows.sort()).toEqual([...chain.map(({ id }) => `${id},chain-0`), "copy-1,copy-1", "copy-2,copy-1"]);
  expect(steps?.length).toBeGreaterThan(3);
});
