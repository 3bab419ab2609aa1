import { expect, test } from "vitest";
import { jobSource, wireJob } from "../support/project.js";
import { runOn, textOf } from "./inline.js";

async function combined(value: string, emitted: string, combiner: string, lines: readonly string[]) {
  const pair = `key: z.object({ first: z.string() }), value: ${value}`;
  const job = await wireJob({
    "job.ts": jobSource(
      `input: from.text(), shuffle: { ${pair}, combine: true }, output: to.text({ ${pair} }), reduce: "identity"`,
    ),
    "mapper.ts": `export const map = (_, line, ctx) => ctx.emit({ first: line[0] }, ${emitted});`,
    "combiner.ts": combiner,
  });
  return (await runOn(job, { "in.txt": textOf(lines) })).lines;
}

test.each([
  "export const combine = (key, values) => key.first.length + values.length;",
  "export const combine = ({ first }, values) => first.length + values.length;",
  "export function combine(_, values) { return arguments[0].first.length + values.length; }",
])("the key reaches %s", async (combiner) => {
  expect(await combined("z.int()", "1", combiner, ["a", "a"])).toEqual(["a\t3"]);
});

test("a combiner that ignores its key still fails by that key", async () => {
  const combiner = 'export const combine = (_key, values) => { throw new Error("no " + values); };';
  await expect(combined("z.int()", "1", combiner, ["a", "b", "b"])).rejects.toThrow("{ first: 'b' }: no 1,1");
});

test("a key's many values are combined in their order", async () => {
  const lines = Array.from({ length: 70_001 }, (_, at) => `a${at}`);
  const combiner = 'export const combine = (_key, values) => values.join("");';
  expect(await combined("z.string()", "line", combiner, lines)).toEqual([`a\t${lines.join("")}`]);
});
