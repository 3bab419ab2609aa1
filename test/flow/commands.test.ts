import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { jobSource, makeFolder, writeFiles } from "../support/project.js";
import { linesOf, millrace, readOutput, startMillrace, until } from "../support/run.js";

/** `build` starts on line 6. */
function flowSource(inputs: string, build: string): string {
  return `import { decimal, defineFlow, from, to } from "millrace";
import * as z from "zod";
const sales = from.csv({ value: z.object({ id: z.int(), shop: z.int(), day: z.iso.date(), price: decimal(2) }) });
const shops = from.csv({ value: z.object({ id: z.int(), country: z.string() }) });
export default defineFlow({ name: "report", ${inputs},
  build: ${build},
});
`;
}

const ofSales = (chain: string) => flowSource("input: sales", `(rows) => rows${chain}`);
const BY_SHOP = ofSales(
  '.groupBy("shop").aggregate((a) => ({ revenue: a.sum("price") })).sortBy({ shop: "asc" }).write(to.parquet())',
);
const JOINED = flowSource(
  "inputs: { sales, shops }, params: z.object({ since: z.iso.date() })",
  `({ sales, shops }, params) => shops
    .join(sales.where({ day: { gte: params.since } }), { on: { id: "shop" } })
    .groupBy("country").aggregate((a) => ({ revenue: a.sum("price") })).write(to.csv())`,
).replace("id: z.int(), shop", "sale: z.int(), shop");
const JOIN_ARGS = "report.ts -i sales=sales.csv -i shops=shops.csv --param since=2027-01-01".split(" ");

/** 150 sales of 0.10 each, in shops 3, 2 and 1 by turns. */
const SALES = `id,sale,shop,day,price\n${Array.from({ length: 150 }, (_, id) => `${id},${id},${3 - (id % 3)},2027-01-02,0.10\n`).join("")}`;
const folderWith = (report: string, more = {}) =>
  makeFolder({ "report.ts": report, "sales.csv": SALES, "shops.csv": "id,country\n1,FR\n2,DE\n3,IT\n", ...more });

describe("run with no --output", () => {
  test("prints only a table, and leaves only the generated code, in the work directory", async () => {
    const cwd = folderWith(BY_SHOP);
    const { status, stdout } = await millrace(["run", "report.ts", "-i", "sales.csv", "--work-dir", "work"], { cwd });
    expect([status, stdout]).toEqual([0, "shop  revenue\n   1     5.00\n   2     5.00\n   3     5.00\n"]);
    expect(readdirSync(cwd).sort()).toEqual(["report.ts", "sales.csv", "shops.csv", "work"]);
    expect(readdirSync(join(cwd, "work")).sort()).toEqual([".gitignore", "flows"]);
    expect(Object.keys(readOutput(join(cwd, "work/flows")))).toContainEqual(expect.stringMatching(/stages\.ts$/));
  });

  test("names several outputs, cuts a long one in its order, and skips bad records and a discarded output", async () => {
    const build = `(rows) => ({
      output: rows.pick("id").sortBy({ id: "desc" }).write(to.csv()),
      none: rows.where({ id: -1 }).pick("id", "day").write(to.jsonl()),
      unseen: rows.write(to.nothing()),
    })`;
    const cwd = folderWith(flowSource("input: sales", build), { "sales.csv": `${SALES}x,1,1,2027-01-02,1\n` });
    const args = ["run", "report.ts", "-i", "sales.csv", "--reducers", "3", "--max-bad-records", "1"];
    const { stdout, stderr } = await millrace(args, { cwd });
    const ids = Array.from({ length: 100 }, (_, at) => `${149 - at}`.padStart(3));
    expect(stdout.split("\n")).toEqual(["==> output <==", " id", ...ids, "", "==> none <==", "id  day", ""]);
    expect(stderr).toMatch(/first 100 of 150 rows.*--output[\s\S]*BAD_RECORDS +1/);
  });

  test("aligns wide characters, and shows control characters without sending them", async () => {
    const value = "z.object({ text: z.string(), tags: z.array(z.string()).nullable() })";
    const rows = [
      { text: "東京", tags: null },
      { text: "\x1b[2J\n\t\r\u202e", tags: ["\x07"] },
    ];
    const cwd = folderWith(flowSource(`input: from.jsonl({ value: ${value} })`, "(rows) => rows.write(to.jsonl())"), {
      "in.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"),
    });
    expect((await millrace(["run", "report.ts", "-i", "in.jsonl"], { cwd })).stdout.split("\n")).toEqual([
      "text                   tags",
      "東京                   null",
      String.raw`\x1b[2J\n\t\x0d\u202e  [ '\x07' ]`,
      "",
    ]);
  });

  test("is still refused for a job, and for a flow that writes a database", async () => {
    const cwd = folderWith(ofSales('.write(to.sql({ table: "sales" }))'), {
      "copy/job.ts": jobSource('input: from.text(), map: "identity", output: to.text({ key: z.int() })'),
    });
    for (const job of ["copy", "report.ts"]) {
      const { status, stderr } = await millrace(["run", job, "-i", "sales.csv"], { cwd });
      expect([status, stderr]).toEqual([2, "The job needs --output PATH.\n"]);
    }
  });
});

test("--sample reads the smaller side of a join whole", async () => {
  const { stdout } = await millrace(["run", ...JOIN_ARGS, "--sample", "1"], { cwd: folderWith(JOINED) });
  expect(stdout).toBe("country,revenue\nIT,0.10\n");
});

describe("explain", () => {
  test("shows stages, columns, tests and exchanges with no inputs, and the first side of a join by size", async () => {
    const cwd = folderWith(JOINED);
    const bare = (await millrace(["explain", "report.ts"], { cwd })).stdout;
    expect(bare).toMatch(
      /Reads +sales \(csv\)\n +Columns +shop, day, price \(3 of 4\)\n +Tests +day >= params.since\n/,
    );
    expect(bare).toMatch(/Sends +exchange \d: the right side of join\(id\) at report.ts:7\n/);
    expect(bare).toMatch(/Runs +groupBy\(country\).aggregate at report.ts:8\n +Writes +output \(csv\)/);
    const sized = (await millrace(["explain", ...JOIN_ARGS], { cwd })).stdout;
    expect(sized).toMatch(/shops \(csv, 26 B in 1 task\)[\s\S]*day >= "2027-01-01"/);
    expect(sized).toMatch(/First +the left side, from read\(shops\)\n +Kind +chosen at run time/);
  });

  test("shows a job's map and reduce", async () => {
    const args = ["explain", join(packageRoot, "jobs/word-count"), "-i", "shops.csv"];
    expect((await millrace(args, { cwd: folderWith("") })).stdout).toMatch(
      /Stage map\n +Reads +input \(text, 26 B in 1 task\)\n +Sends +string -> number, through the combiner\n\nStage reduce/,
    );
  });
});

describe("a lone file", () => {
  test("is type-checked by generate --check as a folder is, each fault once with its file and line", async () => {
    const cwd = folderWith(ofSales(".filter((row) => row.cost > 1).write(to.csv())"), {
      "good.ts": BY_SHOP,
      "unknown/flow.ts": ofSales('.groupBy("shoop").aggregate((a) => ({ n: a.count() })).write(to.csv())'),
    });
    const { status, stderr } = await millrace(["generate", "--check", "report.ts", "good.ts", "unknown"], { cwd });
    expect(status).toBe(1);
    expect(stderr).toMatch(/^2 problems:\nunknown\/flow.ts.*:6.*shoop.*\nreport.ts:6:\d+: Property 'cost'.*\n$/);
  });

  test("is watched, though an editor puts a new file in its place", async () => {
    const cwd = folderWith(BY_SHOP);
    const { child, output } = startMillrace(["generate", "report.ts", "--watch"], { cwd });
    for (const field of ["first", "second"]) {
      await until(() => output.stderr.endsWith("Watching for changes.\n"));
      writeFiles(cwd, { saved: ofSales(`.pick("${field}").write(to.csv())`) });
      renameSync(join(cwd, "saved"), join(cwd, "report.ts"));
      await until(() => output.stderr.includes(`"${field}"`));
    }
    child.kill();
    expect(output.stderr).toMatch(/^1 job is up to date/);
  });

  test("gives a failed run its new code", async () => {
    const cwd = folderWith(ofSales('.filter(() => { throw new Error("not yet"); }).write(to.parquet())'));
    const failed = await millrace(["run", "report.ts", "-i", "sales.csv", "-o", "out", "--run-id", "r"], { cwd });
    expect(failed.stderr).toContain("not yet");
    writeFiles(cwd, { "report.ts": BY_SHOP.replace("parquet", "csv") });
    expect((await millrace(["resume", "r", "--new-code", "report.ts"], { cwd })).status).toBe(0);
    expect(linesOf(readOutput(join(cwd, "out")))).toEqual(["shop,revenue", "1,5.00", "2,5.00", "3,5.00"]);
  });
});

describe("new --flow", () => {
  test("drafts a flow that sums money exactly, and a test", async () => {
    const cwd = makeFolder({ "in.csv": "records,unit price\nx,0.10\ny,7.25\nx,0.20\n" });
    expect((await millrace(["new", "money", "--flow", "--from", "in.csv"], { cwd })).status).toBe(0);
    expect(readFileSync(join(cwd, "jobs/money/flow.ts"), "utf8")).toContain('"unit price": decimal(2)');
    expect(existsSync(join(cwd, "jobs/money/flow.test.ts"))).toBe(true);
    expect((await millrace(["run", "money", "-i", "in.csv"], { cwd })).stdout).toBe(
      "records  records_  unit price\nx               2        0.30\ny               1        7.25\n",
    );
    expect((await millrace(["new", "money"], { cwd })).stderr).toContain("already holds a job");
  });

  test("counts lines if it has no file to draft from", async () => {
    const cwd = makeFolder({ "in.txt": "a\nb\nb\n" });
    expect((await millrace(["new", "lines", "--flow"], { cwd })).status).toBe(0);
    expect((await millrace(["run", "lines", "-i", "in.txt"], { cwd })).stdout).toBe(
      "value  records\nb            2\na            1\n",
    );
  });
});

describe("verify", () => {
  test("passes a join whose rows come in any order", async () => {
    const { status, stdout } = await millrace(["verify", ...JOIN_ARGS], { cwd: folderWith(JOINED) });
    expect(stdout).toMatch(/with 7 reducers +same\n +with every task retried +same\nreport passed/);
    expect(status).toBe(0);
  });

  test.each([
    ["Math.random()", /a second time +different[\s\S]*The flow is not deterministic/],
    ["seen++", /in 3 splits +different[\s\S]*has 2 records[\s\S]*carries state from one row/],
  ])("finds a function that gives %s", async (made, finding) => {
    const cwd = folderWith(`${ofSales(`.extend("n", z.number(), () => ${made}).write(to.csv())`)}let seen = 0;`);
    const { status, stdout } = await millrace(["verify", "report.ts", "-i", "sales.csv", "--sample", "6"], { cwd });
    expect(stdout).toMatch(finding);
    expect(status).toBe(1);
  });
});
