// The time and memory that partitionBy and maxFileBytes take, against the same flow with neither.
// usage: tables.mjs [--rows 4000000] [--format parquet] [plain|10|10000|100000|even]...
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cached, output, peakMegabytes, print, round, runLine, scratch, time } from "./measure.mjs";

const { values, positionals } = parseArgs({
  options: { rows: { type: "string", default: "4000000" }, format: { type: "string", default: "parquet" } },
  allowPositionals: true,
});
const rows = Number(values.rows);
const COUNTS = [10, 10_000, 100_000];

const input = cached(`partitioned-rows-${rows}`, (folder) => {
  const file = join(folder, "rows.csv");
  const lineOf = (id) => `${id},${COUNTS.map((count) => (id * 7919) % count)},${Math.sin(id).toString(36)}\n`;
  writeFileSync(file, `id,${COUNTS.map((count) => `of${count}`)},text\n`);
  for (let start = 0; start < rows; start += 100_000) {
    appendFileSync(
      file,
      Array.from({ length: Math.min(100_000, rows - start) }, (_, at) => lineOf(start + at)).join(""),
    );
  }
});

for (const name of positionals.length > 0 ? positionals : ["plain", ...COUNTS, "even"]) {
  const options = { plain: "", even: "maxFileBytes: 10_000_000" }[name] ?? `partitionBy: ["of${name}"]`;
  const flow = join(scratch, `${name}.flow.ts`);
  writeFileSync(
    flow,
    `import { defineFlow, from, to } from "millrace";
    import * as z from "zod";
    export default defineFlow({
      name: "tables",
      input: from.csv({ value: z.object({ id: z.int(), ${COUNTS.map((count) => `of${count}: z.int()`)}, text: z.string() }) }),
      build: (rows) => rows.write(to.${values.format}({ ${options} })),
    });`,
  );
  // One task, so that it sees every partition.
  const line = runLine(flow, input, "--split-size", "8GB");
  const megabytes = await peakMegabytes(line);
  const seconds = round(time(line));
  const { files } = JSON.parse(readFileSync(join(output, "_SUCCESS"), "utf8"));
  if (files.reduce((sum, { records }) => sum + records, 0) !== rows) throw new Error(`${name}: rows were lost`);
  const sizes = files.map(({ bytes }) => bytes).sort((a, b) => a - b);
  print({ case: name, seconds, megabytes, files: files.length, leastBytes: sizes[0], mostBytes: sizes.at(-1) });
}
