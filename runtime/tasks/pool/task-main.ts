/**
 * The program of a task process: loads one bundle, then does the work that it is sent, one piece at a time.
 *
 * Replies are written synchronously, so they arrive from inside loops that never yield. It exits after any failure.
 */
import { readSync, writeSync } from "node:fs";
// Every bundle imports these, so a process that starts ahead of its work loads them while it waits.
import "../../../dsl/index.js";
import "../../codec/index.js";
import { envNamesOf } from "../../../dsl/job.js";
import type { WiredJob } from "../../codec/wiring.js";
import { MillraceError, messageOf } from "../../errors.js";
import { loadBundle, loadPipelineBundle } from "../../project/bundle.js";
import { hidePasswords, hideVariables, redact } from "../../run/redact.js";
import { executeTask } from "../execute-task.js";
import type { TaskProgress } from "../task.js";
import { type Failure, failureOf } from "./failure.js";
import { CHANNEL, type Load, type Reply, type Request, STOP_SIGNAL, type Work } from "./messages.js";

const PROGRESS_INTERVAL_MS = 50;
const MAX_STATUS_CHARS = 200;
const NEWLINE = 10;

const stop = new AbortController();
let jobs: Promise<readonly WiredJob[]> = Promise.resolve([]);
let loadAnew = (): typeof jobs => jobs;
/** The bundle's modules, once for each set of parameters and side inputs that a pipeline's steps have brought. */
const instances = new Map<string, typeof jobs>();
let reportedAt = 0;
let unreported: TaskProgress | undefined;

function send(reply: Reply): void {
  const bytes = Buffer.from(`${JSON.stringify(reply)}\n`);
  try {
    for (let written = 0; written < bytes.length; ) written += writeSync(CHANNEL, bytes, written);
  } catch {
    process.exit(1);
  }
}

/** Blocks, as an idle process has nothing else to do. Ends when the pool has gone. */
function* requests(): Generator<Request> {
  const chunk = Buffer.allocUnsafe(64 * 1024);
  let pieces: Buffer[] = [];
  for (let count = receive(chunk); count > 0; count = receive(chunk)) {
    let rest = Buffer.from(chunk.subarray(0, count));
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      yield JSON.parse(Buffer.concat([...pieces, rest.subarray(0, end)]).toString());
      pieces = [];
      rest = rest.subarray(end + 1);
    }
    pieces.push(rest);
  }
}

function receive(chunk: Buffer): number {
  try {
    return readSync(CHANNEL, chunk);
  } catch {
    return 0;
  }
}

function progress(update: TaskProgress): void {
  unreported = update;
  if (Date.now() - reportedAt >= PROGRESS_INTERVAL_MS) report();
}

function report(): void {
  if (!unreported) return;
  const { fraction, status } = unreported;
  unreported = undefined;
  reportedAt = Date.now();
  send({ progress: { fraction, status: status && redact(status).slice(0, MAX_STATUS_CHARS) } });
}

function fail(failure: Failure): never {
  send({ failure: { ...failure, message: redact(failure.message) } });
  stop.abort();
  process.exit(1);
}

/** Sends what the job prints down the channel, so that it is in order with the replies and belongs to one task. */
function captureOutput(): void {
  let stream: NodeJS.WritableStream | undefined;
  const write = (chunk: Buffer, _encoding: string, done: () => void): void => {
    send({ log: redact(chunk.toString()) });
    done();
  };
  const get = (): NodeJS.WritableStream => {
    stream ??= new (process.getBuiltinModule("node:stream").Writable)({ write });
    return stream;
  };
  for (const name of ["stdout", "stderr"]) Object.defineProperty(process, name, { get, configurable: true });
}

async function load({ code, hash, kind, environment }: Load): Promise<readonly WiredJob[]> {
  for (const [name, value] of Object.entries(environment)) if (value !== undefined) process.env[name] = value;
  if (kind === "job") return [await loadBundle(code, hash)];
  loadAnew = async () => (await loadPipelineBundle(code, hash, { anew: true })).jobs;
  return (await loadPipelineBundle(code, hash)).jobs;
}

/** A job may keep what it makes of its parameters or side inputs in a module's variable, where no other step may find it. */
async function jobFor(work: Work): Promise<WiredJob> {
  const job = (await jobs)[work.job ?? 0];
  const { params, side, delivers } = ("sink" in work ? work.sink : work.task).settings;
  if (work.job === undefined || delivers || !(job.declaration.params ?? job.declaration.side)) return job;
  const given = JSON.stringify([params, side]);
  const own = instances.get(given) ?? (instances.size === 0 ? jobs : loadAnew());
  instances.set(given, own);
  return (await own)[work.job];
}

async function perform(work: Work): Promise<unknown> {
  const job = await jobFor(work);
  hideVariables(envNamesOf(job.declaration));
  if ("sink" in work) return (await import("./call-sink.js")).callSink(job, work.sink);
  progress({ fraction: 0 });
  const { task } = work;
  const hooks = { signal: stop.signal, progress };
  if (task.stage !== "map" || !task.settings.delivers) return executeTask(job, task, hooks);
  return (await import("../../pipeline/delivery-task.js")).runDeliveryTask(await jobs, task, hooks);
}

function unhandled(error: unknown): never {
  const message = `The job's code failed outside any call that the task was awaiting: ${messageOf(error)}`;
  fail(failureOf(error instanceof MillraceError ? error : new MillraceError(message, { cause: error })));
}

async function main(): Promise<void> {
  for (const request of requests()) {
    if ("load" in request) {
      jobs = load(request.load);
      await jobs.catch(() => {});
      continue;
    }
    hidePasswords(request.hidden);
    send({ result: (await perform(request.work)) ?? null });
  }
  process.exit(0);
}

captureOutput();
process.on("uncaughtException", unhandled);
// These reach the whole process group, and the pool's owner decides what they mean.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
process.on(STOP_SIGNAL, () => {
  stop.abort();
  setImmediate(() => process.exit(1));
});
// This also keeps alive a task that awaits for ever, for its timeout to end.
setInterval(report, 4 * PROGRESS_INTERVAL_MS);
main().catch((error) => fail(failureOf(error)));
