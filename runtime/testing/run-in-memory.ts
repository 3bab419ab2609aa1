/** Runs a job's real tasks in this process, on records from memory and into memory. */

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileLayoutOf } from "../../dsl/file-layout.js";
import { MAIN_INPUT, MAIN_OUTPUT } from "../../dsl/job.js";
import {
  addCounters,
  type Counters,
  describeOverflow,
  isDefaultPart,
  MillraceError,
  mapValues,
  refuseUnknownNames,
  UsageError,
} from "../base/index.js";
import type { InputFormat } from "../formats/index.js";
import {
  envOf,
  outputFormatsOf,
  paramsOf,
  REJECTED_OUTPUT,
  type StoredParams,
  storeParams,
  type TaskResult,
  type WiredJob,
} from "../job/index.js";
import { absolute, planJob } from "../plan/index.js";
import { DEFAULT_TASK_MEMORY } from "../pool/index.js";
import { CapturedOutput } from "./captured-output.js";
import { memoryInput, type Pair } from "./memory-input.js";
import { type InlineOptions, runInline } from "./run-inline.js";
import type { Layout, Records, TestResult } from "./types.js";

type RecordsByName = Readonly<Record<string, Records | undefined>>;

export interface Given extends Layout {
  readonly input?: Records;
  readonly inputs?: RecordsByName;
  readonly side?: RecordsByName;
  readonly params?: Readonly<Record<string, unknown>>;
  /** In place of `params`. */
  readonly stored?: StoredParams;
  readonly env?: Readonly<Record<string, unknown>>;
  readonly maxBadRecords?: number;
  readonly encoding?: string;
}

export interface MemoryOptions extends InlineOptions {
  /** The pairs are as a format gave them, and are not parsed again. */
  readonly decoded?: boolean;
}

export async function runInMemory(job: WiredJob, given: Given, options: MemoryOptions = {}): Promise<TestResult> {
  const folder = mkdtempSync(join(tmpdir(), "millrace-test-"));
  return runIn(folder, job, given, options).finally(() => rmSync(folder, { recursive: true, force: true }));
}

async function runIn(folder: string, job: WiredJob, given: Given, options: MemoryOptions): Promise<TestResult> {
  const { maxBadRecords = 0, maps = 1, reducers, encoding } = given;
  if (!Number.isInteger(maps) || maps < 1) throw new UsageError(`maps must be a whole number from 1, not ${maps}.`);
  const params = given.stored ?? storeParams(job, given);
  for (const { format, options, key, value } of Object.values(await outputFormatsOf(job, {}))) {
    if (!format.commit) await format.check?.(options, { target: folder, key, value, params: paramsOf(job, params) });
  }
  const missing = Object.keys(job.side ?? {}).find((name) => !given.side?.[name]);
  if (missing) throw new UsageError(`The job needs its side input, as in side: { ${missing}: [[key, value]] }.`);

  const records = given.input ? { [MAIN_INPUT]: given.input } : (given.inputs ?? {});
  const inputs = connect("input", job.inputs, records, folder, (files) => memoryInput(files, maps, options.decoded));
  const side = connect("side input", job.side ?? {}, given.side ?? {}, folder, (files) =>
    memoryInput(files, 1, options.decoded),
  );
  const captured = new CapturedOutput();
  const env = given.env && envOf(job, given.env);
  const inMemory = (job: WiredJob): WiredJob => ({
    ...job,
    inputs: withFormats(job.inputs, (name, format) => inputs.formats[name] ?? format),
    side: withFormats(job.side ?? {}, (name, format) => side.formats[name] ?? format),
    outputs: withFormats(job.outputs, (_name, format) => captured.wrap(format)),
    env: env ? { read: () => env } : job.env,
  });
  const request = { params, reducers, maxBadRecords, encoding, exclude: [], slots: 1, taskMemory: DEFAULT_TASK_MEMORY };
  const plan = await planJob(inMemory(job), { ...request, inputs: inputs.paths, side: side.paths });
  const { load, retried } = options;
  const inline = { retried, load: load && (() => load().then(inMemory)) };
  const results = await runInline(inMemory(job), plan, folder, inline);
  const result = resultOf(job, results, captured);
  const overflow = describeOverflow(result.counters);
  if (overflow) throw new MillraceError(overflow);
  if (result.rejected.length <= maxBadRecords) return result;
  throw new MillraceError(`There are ${result.rejected.length} bad records, and maxBadRecords is ${maxBadRecords}.`);
}

function withFormats<Port extends { readonly format: unknown }>(
  ports: Readonly<Record<string, Port>>,
  formatOf: (name: string, format: Port["format"]) => Port["format"],
): Record<string, Port> {
  return mapValues(ports, (port, name) => ({ ...port, format: formatOf(name, port.format) }));
}

/** The paths of each input's records and, for those in memory, their format. */
function connect(
  kind: string,
  declared: object,
  given: RecordsByName,
  folder: string,
  inMemory: (files: Readonly<Record<string, readonly Pair[]>>) => InputFormat,
): { formats: Record<string, InputFormat>; paths: Record<string, string[]> } {
  refuseUnknownNames(kind, given, Object.keys(declared));
  const formats: Record<string, InputFormat> = {};
  const paths: Record<string, string[]> = {};
  for (const name of Object.keys(declared)) {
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
      formats[name] = inMemory(files);
      paths[name] = [name];
    }
  }
  return { formats, paths };
}

function isPairs(records: readonly Pair[]): boolean {
  return Array.isArray(records) && records.every((pair) => Array.isArray(pair) && pair.length === 2);
}

function resultOf({ declaration }: WiredJob, results: readonly TaskResult[], captured: CapturedOutput): TestResult {
  const counters: Counters = Object.fromEntries((declaration.counters ?? []).map((name) => [name, 0]));
  for (const result of results) addCounters(counters, result.counters);
  const filesOf = (output: string) => results.flatMap(({ files }) => files.filter((file) => file.output === output));
  const main = filesOf(MAIN_OUTPUT);
  const levels = fileLayoutOf(declaration.output).partitionBy?.length ?? 0;
  const parts = main
    .filter(({ name }) => isDefaultPart(name.split("/").slice(levels).join("/")))
    .map((file) => captured.of(file));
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
