/**
 * A flow of three shuffles, with random functions before and after the first. A task that is run again gives other
 * rows, so its outputs agree only if all that was built on a lost result was made again.
 */
import { isDeepStrictEqual } from "node:util";

/** It takes the gate of a `GatedJob`. The full join is always partitioned, and the other looks rows up in a table. */
export function randomFlow(stage: object): string {
  return `import { defineFlow, from, to } from "millrace";
import * as z from "zod";
import { setup } from "./gate.js";
const gated = (name) => ({
  setup: ({ params, task }) => setup({ params, task: { id: name + task.id.slice(task.id.indexOf("-")) } }),
  ...${JSON.stringify(stage)},
});
const below = (limit) => Math.floor(Math.random() * limit);
export default defineFlow({
  name: "gated",
  input: from.text({ pack: false }),
  params: z.object({ control: z.string(), pause: z.int() }),
  counters: ["words"],
  build(words) {
    const rows = words
      .extend("key", z.int(), (_, ctx) => (ctx.count("words"), below(20)), gated("m"))
      .extend("weight", z.int(), () => below(1e6));
    const keys = rows
      .groupBy("key")
      .aggregate((a) => ({ total: a.sum("weight") }))
      .extend("lot", z.int(), () => below(5), gated("keys"));
    const lots = rows
      .join(keys.pick("key", "total"), { on: { key: "key" }, kind: "full" })
      .join(keys.pick("key", "lot"), { on: { key: "key" }, kind: "left" })
      .extend("rest", z.int(), ({ total, weight }) => total - weight, gated("join"))
      .groupBy("lot")
      .aggregate((a) => ({ weight: a.sum("weight"), rest: a.sum("rest") }))
      .filter(() => true, gated("lots"));
    return { output: lots.write(to.jsonl()), rows: rows.write(to.jsonl()), keys: keys.write(to.jsonl()) };
  },
});`;
}

/** Whether the flow's `files` hold each word once for each of its `counts`, and totals that follow from those rows. */
export function outputsAgree(files: Record<string, string>, counts: readonly string[]): boolean {
  const [rows, keys, lots] = ["rows-", "keys-", "part-"].map((prefix) =>
    Object.entries(files)
      .flatMap(([name, text]) => (name.startsWith(prefix) ? text.split("\n").slice(0, -1) : []))
      .map((line) => JSON.parse(line)),
  );
  const keyOf = (row) => keys.find(({ key }) => key === row.key);
  const totals = (group: (row) => unknown, ...amounts: ((row) => number)[]): string[] =>
    [...new Set(rows.map(group))].map((one) => {
      const own = rows.filter((row) => group(row) === one);
      return [one, ...amounts.map((amount) => own.reduce((total, row) => total + amount(row), 0))].join("\t");
    });
  const weight = (row) => row.weight;
  const pairs = [
    [
      counts,
      totals(
        (row) => row.value,
        () => 1,
      ),
    ],
    [keys.map(({ key, total }) => `${key}\t${total}`), totals((row) => row.key, weight)],
    [
      lots.map(({ lot, weight, rest }) => `${lot}\t${weight}\t${rest}`),
      totals(
        (row) => keyOf(row)?.lot,
        weight,
        (row) => keyOf(row)?.total - row.weight,
      ),
    ],
  ];
  return pairs.every(([found, expected]) => isDeepStrictEqual(found.toSorted(), expected.toSorted()));
}
