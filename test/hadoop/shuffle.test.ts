/** Real jobs put keys in Hadoop's partitions and in Hadoop's order. */
import { expect, test } from "vitest";
import { to, w } from "../../dsl/index.js";
import { makeFolder, makeJob } from "../support/project.js";
import { runJob } from "../support/run.js";
import { fromJson, golden, shortNameOf } from "./golden.js";
import { writeWith } from "./ports.js";

const partitions = golden("partition.json");
const isFloat = (className) => /Float|Double/.test(className);

/** A job that passes each key through the shuffle with its index, and writes the indexes. */
async function shufflerOf(className, keys) {
  const short = shortNameOf(className);
  const job = makeJob({
    "job.ts": `import { defineJob, from, to, w } from "millrace";
      const pairs = { key: w.${short}, value: w.int };
      export default defineJob({
        name: "keys", input: from.sequenceFile(pairs), map: "identity", shuffle: pairs, output: to.text({ value: w.int }),
      });`,
    "reducer.ts": "export const reduce = (_, indexes, ctx) => { for (const index of indexes) ctx.emit(null, index); };",
  });
  const records = keys.map((key, index) => [fromJson(className, key), index]);
  const input = makeFolder({ keys: await writeWith(to.sequenceFile({ key: w[short], value: w.int }), records) });
  return (reducers) => runJob(job, { input, reducers });
}

test.each(Object.entries(partitions.types).filter(([className]) => !isFloat(className)))(
  "%s keys go to Hadoop's partitions",
  async (className, cases) => {
    const shuffle = await shufflerOf(
      className,
      cases.map(({ key }) => key),
    );
    const reducers = /Text|\.LongWritable/.test(className) ? 97 : 7;
    const found = [];
    for (const [name, text] of Object.entries((await shuffle(reducers)).files)) {
      for (const index of text.trim().split("\n")) found[index] = Number(name.slice("part-r-".length));
    }
    expect(found).toEqual(cases.map((key) => key.partitions[partitions.reducers.indexOf(reducers)]));
  },
);

test.each(Object.entries(golden("order.json")))("%s keys come in Hadoop's order", async (className, order) => {
  // A number is finite, and -0 is the same key as 0.
  const kept = (key) => !isFloat(className) || (Number.isFinite(Number(key)) && key !== "-0.0");
  const keys = order.input.filter(kept);
  const { lines } = await (await shufflerOf(className, keys))(1);
  expect(lines.map((index) => keys[index])).toEqual(order.sorted.filter(kept));
});
