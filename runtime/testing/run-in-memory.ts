/** Runs a job's real tasks in this process, on records from memory and into memory. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { MAIN_INPUT, MAIN_OUTPUT } from "../../dsl/job.js";
import type { WiredInput, WiredJob } from "../codec/wiring.js";
import { MillraceError, UsageError } from "../errors.js";
import { absolute } from "../run/locations.js";
import { textsOf } from "../run/submit.js";
import { outputFormatsOf } from "../tasks/formats.js";
import { envOf, paramsOf } from "../tasks/params.js";
import { planJob } from "../tasks/plan-job.js";
import { DEFAULT_TASK_MEMORY } from "../tasks/pool/profile.js";
import { type Counters, REJECTED_OUTPUT, type TaskResult } from "../tasks/task.js";
import { unknownName } from "../unknown-name.js";
import { CapturedOutput } from "./captured-output.js";
import { memoryInput, type Pair } from "./memory-input.js";
import { runInline } from "./run-inline.js";
import type { Layout, Records, TestResult } from "./types.js";

type RecordsByName = Readonly<Record<string, Records | undefined>>;

export interface Given extends Layout {
  readonly input?: Records;
  readonly inputs?: RecordsByName;
  readonly side?: RecordsByName;
  readonly params?: Readonly<Record<string, unknown>>;
  readonly env?: Readonly<Record<string, unknown>>;
  readonly maxBadRecords?: number;
}

export async function runInMemory(job: WiredJob, given: Given): Promise<TestResult> {
  const folder = mkdtempSync(join(tmpdir(), "millrace-test-"));
  try {
    return await runIn(folder, job, given);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function runIn(folder: string, job: WiredJob, given: Given): Promise<TestResult> {
  const { maxBadRecords = 0, maps = 1, reducers } = given;
  if (!Number.isInteger(maps) || maps < 1) throw new UsageError(`maps must be a whole number from 1, not ${maps}.`);
  const params = textsOf(given.params ?? {});
  for (const { format, options, key, value } of Object.values(await outputFormatsOf(job, {}))) {
    if (!format.commit) await format.check?.(options, { target: folder, key, value, params: paramsOf(job, params) });
  }
  const missing = Object.keys(job.side ?? {}).find((name) => !given.side?.[name]);
  if (missing) throw new UsageError(`The job needs its side input, as in side: { ${missing}: [[key, value]] }.`);

  const records = given.input ? { [MAIN_INPUT]: given.input } : (given.inputs ?? {});
  const inputs = connect("input", job.inputs, records, folder, maps);
  const side = connect("side input", job.side ?? {}, given.side ?? {}, folder, 1);
  const captured = new CapturedOutput();
  const env = given.env && envOf(job, textsOf(given.env));
  const outputs = Object.entries(job.outputs).map(([name, output]) => {
    return [name, { ...output, format: captured.wrap(output.format) }];
  });
  const inMemory: WiredJob = {
    ...job,
    inputs: inputs.ports,
    side: side.ports,
    outputs: Object.fromEntries(outputs),
    env: env ? { read: () => env } : job.env,
  };
  const request = { params, reducers, maxBadRecords, exclude: [], slots: 1, taskMemory: DEFAULT_TASK_MEMORY };
  const plan = await planJob(inMemory, { ...request, inputs: inputs.paths, side: side.paths });
  const result = resultOf(job, await runInline(inMemory, plan, folder), captured);
  if (result.rejected.length <= maxBadRecords) return result;
  throw new MillraceError(`There are ${result.rejected.length} bad records, and maxBadRecords is ${maxBadRecords}.`);
}

/** Gives each port the format and the paths that read its records. */
function connect<Port extends WiredInput>(
  kind: string,
  declared: Readonly<Record<string, Port>>,
  given: RecordsByName,
  folder: string,
  maps: number,
): { ports: Record<string, Port>; paths: Record<string, string[]> } {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
  if (unknown !== undefined) throw unknownName(kind, unknown, Object.keys(declared));
  const ports = { ...declared };
  const paths: Record<string, string[]> = {};
  for (const [name, port] of Object.entries(declared)) {
    const records = given[name] ?? [];
    if ("paths" in records) paths[name] = records.paths.map(absolute);
    else if ("contents" in records) {
      const home = join(folder, `${kind} ${name}`);
      paths[name] = [join(home, basename(records.name ?? name))];
      mkdirSync(home);
      writeFileSync(paths[name][0], records.contents);
    } else {
      const files = "files" in records ? records.files : { [name]: records };
      if (!Object.values(files).every(isPairs)) throw new UsageError(`The ${kind} "${name}" takes [key, value] pairs.`);
      ports[name] = { ...port, format: memoryInput(files, maps) };
      paths[name] = [name];
    }
  }
  return { ports, paths };
}

function isPairs(records: readonly Pair[]): boolean {
  return Array.isArray(records) && records.every((pair) => Array.isArray(pair) && pair.length === 2);
}

function resultOf({ declaration }: WiredJob, results: readonly TaskResult[], captured: CapturedOutput): TestResult {
  const counters: Counters = Object.fromEntries((declaration.counters ?? []).map((name) => [name, 0]));
  for (const [name, count] of results.flatMap((result) => Object.entries(result.counters))) {
    counters[name] = (counters[name] ?? 0) + count;
  }
  const filesOf = (output: string) => results.flatMap(({ files }) => files.filter((file) => file.output === output));
  const main = filesOf(MAIN_OUTPUT);
  const parts = main.filter(({ name }) => /^part-[mr]-\d+[^/]*$/.test(name)).map((file) => captured.of(file));
  const named = Object.keys(declaration.outputs ?? {});
  return {
    output: parts.flatMap(({ pairs }) => pairs),
    text: parts.map(({ bytes }) => bytes.contents().toString()).join(""),
    outputs: Object.fromEntries(named.map((name) => [name, filesOf(name).flatMap((file) => captured.of(file).pairs)])),
    files: Object.fromEntries(main.map((file) => [file.name, captured.of(file).pairs])),
    counters,
    rejected: filesOf(REJECTED_OUTPUT)
      .flatMap(({ token }) => readFileSync(token, "utf8").trimEnd().split("\n"))
      .map((line) => JSON.parse(line)),
  };
}
