// The memory that flows take on inputs far larger than a task's, and how evenly a hot key's work is shared.
// usage: flow-memory.mjs [--scale 1] [join|keys|hot-join|hot-distinct|hot-quantile]...
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cached, command, execute, output, peakMegabytes, print, round, scratch, workDir } from "./measure.mjs";

const { values, positionals } = parseArgs({
  options: { scale: { type: "string", default: "1" } },
  allowPositionals: true,
});
const millions = (count) => Math.round(count * 1e6 * Number(values.scale));
const PADDING = "x".repeat(190);

function table(name, rows, lineOf) {
  return cached(`${name}-${rows}`, (folder) => {
    const file = join(folder, "rows.csv");
    writeFileSync(file, "key,value,text\n");
    for (let start = 0; start < rows; start += 100_000) {
      appendFileSync(
        file,
        Array.from({ length: Math.min(100_000, rows - start) }, (_, at) => lineOf(start + at)).join(""),
      );
    }
  });
}

const scattered = (row, rows) => (row * 7919) % rows;
const wide = () => table("wide-rows", millions(13), (row) => `${scattered(row, millions(13))},1,${PADDING}\n`);
const hot = () =>
  table(
    "hot-rows",
    millions(40),
    (row) => `${row % 2 === 0 ? 0 : 1 + (row % 1000)},${scattered(row, millions(40))},a\n`,
  );
const TOTAL = '.aggregate((a) => ({ total: a.sum("value") }))';
const JOINED = `left.join(right.pick("key", "text").rename({ text: "other" }), { on: { key: "key" } })
  .extend("value", z.int(), ({ text, other }) => Math.sign(text.length * other.length))${TOTAL}`;

const cases = {
  join: () => ({ inputs: { left: wide(), right: wide() }, rows: JOINED, expected: millions(13) }),
  keys: () => ({
    inputs: { left: table("distinct-rows", millions(100), (row) => `${scattered(row, millions(100))},1,a\n`) },
    rows: `left.groupBy("key").aggregate((a) => ({ value: a.count() }))${TOTAL}`,
    expected: millions(100),
  }),
  "hot-join": () => ({ inputs: { left: hot(), right: wide() }, rows: JOINED, expected: millions(40) }),
  "hot-distinct": () => ({
    inputs: { left: hot() },
    rows: `left.groupBy("key").aggregate((a) => ({ value: a.countDistinct("value") }))${TOTAL}`,
    expected: millions(40),
  }),
  "hot-quantile": () => ({
    inputs: { left: hot() },
    rows: 'left.groupBy("key").aggregate((a) => ({ total: a.quantile("value", 0.5) })).where({ key: 0 }).pick("total")',
    expected: millions(20) - 1,
  }),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(cases)) {
  const { inputs, rows, expected } = cases[name]();
  const names = Object.keys(inputs);
  const flow = join(scratch, `${name}.ts`);
  writeFileSync(
    flow,
    `import { defineFlow, from, to } from "millrace";
    import * as z from "zod";
    const port = from.csv({ value: z.object({ key: z.int(), value: z.int(), text: z.string() }) });
    export default defineFlow({
      name: "${name}",
      inputs: { ${names.map((input) => `${input}: port`)} },
      build: ({ ${names} }) => ${rows}.write(to.jsonl()),
    });`,
  );
  const places = [...names.flatMap((input) => ["--input", `${input}=${inputs[input]}`]), "--output", output];
  const megabytes = await peakMegabytes([
    process.execPath,
    command,
    "run",
    flow,
    ...places,
    "--work-dir",
    workDir,
    "--run-id",
    name,
  ]);
  const { total } = JSON.parse(
    readFileSync(
      join(
        output,
        readdirSync(output).find((file) => file.startsWith("part")),
      ),
      "utf8",
    ),
  );
  if (total !== expected) throw new Error(`${name}: the total is ${total}, and should be ${expected}`);
  const { attempts } = JSON.parse(
    execute(process.execPath, command, "status", name, "--work-dir", workDir, "--json").stdout,
  );
  const times = attempts.map(({ startedAt, endedAt }) => endedAt - startedAt);
  const longestShare = round(Math.max(...times) / times.reduce((sum, time) => sum + time));
  print({ case: name, megabytes, tasks: times.length, longestShare });
}
