// Times what the five workloads leave out, each beside its plain neighbour, through the command, run() or a fleet.
// usage: wide.mjs [--megabytes 200] [--runs 3] [--through command|api|fleet] [PART OF A CASE'S NAME]...
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import {
  cached,
  command,
  execute,
  inputFor,
  output,
  print,
  race,
  root,
  round,
  runLine,
  scratch,
  time,
  withFleet,
  workDir,
} from "./measure.mjs";
import { CASES, pipelineOf, STEP_JOB } from "./wide-cases.mjs";

const { values: options, positionals } = parseArgs({
  options: {
    megabytes: { type: "string", default: "200" },
    runs: { type: "string", default: "3" },
    through: { type: "string", default: "command" },
  },
  allowPositionals: true,
});
const megabytes = Number(options.megabytes);
const isWanted = (name) => positionals.length === 0 || positionals.some((part) => name.includes(part));

function folderOf(files) {
  const folder = mkdtempSync(join(scratch, "job-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function dataOf(data) {
  if (typeof data === "string") return inputFor(data, megabytes, 1);
  const { line, header, name = "data", encode = (text) => text } = data;
  const identity = createHash("sha1")
    .update(`${header}${name}${line(12_345)}`)
    .digest("hex")
    .slice(0, 10);
  return cached(`wide-${identity}-${megabytes}`, (folder) => {
    if (header) appendFileSync(join(folder, name), `${header}\n`);
    for (let n = 0, bytes = 0; bytes < megabytes * 1e6; ) {
      const text = Array.from({ length: 1000 }, () => `${line(n++)}\n`).join("");
      appendFileSync(join(folder, name), encode(text));
      bytes += Buffer.byteLength(text);
    }
  });
}

function lineOf({ job, data, flags = [] }, fleetFlags) {
  const folder = typeof job === "string" ? join(root, "jobs", job) : folderOf(job);
  const input = dataOf(data);
  if (options.through !== "api") return runLine(folder, input, ...flags, ...fleetFlags);
  const flag = flags[0]?.slice(2).replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const call = { job: folder, input, output, workDir, ...(flag && { [flag]: Number(flags[1]) }) };
  const program = `import { run } from ${JSON.stringify(join(root, "dist/runtime/api/exports/runtime.js"))}; await run(${JSON.stringify(call)});`;
  return [process.execPath, join(folderOf({ "call.mjs": program }), "call.mjs")];
}

function report(name, lines) {
  for (const line of Object.values(lines)) time(line); // generates and bundles the jobs
  const { seconds, neighbour } = race(lines, Number(options.runs));
  print({
    case: name,
    through: options.through,
    seconds: round(seconds),
    neighbour: round(neighbour),
    ratio: round(seconds / neighbour),
  });
}

function timeCases(fleetFlags) {
  const pipeline = { job: pipelineOf(20), data: "sort", beside: { job: STEP_JOB, data: "sort" } };
  for (const [name, wide] of Object.entries({ ...CASES, "20-step pipeline, beside one step": pipeline })) {
    if (isWanted(name)) report(name, { seconds: lineOf(wide, fleetFlags), neighbour: lineOf(wide.beside, fleetFlags) });
  }
}

function timeGenerate(count) {
  const jobs = Array.from({ length: count }, (_, n) => [`jobs/job-${n}/job.ts`, STEP_JOB["job.ts"]]);
  const project = folderOf({ ...Object.fromEntries(jobs), "package.json": '{ "type": "module" }' });
  mkdirSync(join(project, "node_modules"));
  symlinkSync(root, join(project, "node_modules/millrace"));
  symlinkSync(join(root, "node_modules/zod"), join(project, "node_modules/zod"));
  const { seconds } = execute("env", "-C", project, process.execPath, command, "generate");
  rmSync(project, { recursive: true });
  return seconds;
}

await (options.through === "fleet" ? withFleet(timeCases) : timeCases([]));
if (options.through === "command" && isWanted("generate")) {
  const [neighbour, seconds] = [1, 50].map(timeGenerate);
  print({
    case: "generate on 50 jobs, beside one",
    seconds: round(seconds),
    neighbour: round(neighbour),
    ratio: round(seconds / neighbour),
  });
}
