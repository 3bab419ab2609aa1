/** The program that runs a pipeline's function. Its arguments are the run's work directory and id. */
import { envNamesOf } from "../../dsl/job.js";
import {
  failureOf,
  hidePasswords,
  hideVariables,
  MillraceError,
  messageOf,
  redact,
  TransientError,
} from "../base/index.js";
import { loadBundle } from "../job/index.js";
import { findRun, locationVariables, noSuchRun, type RunReport, tenantOf } from "../ledger/index.js";
import type { HostMessage, StepReply, StepRequest } from "../schedule/index.js";
import { Replay } from "./replay.js";

const waiting = new Map<string, (report: RunReport) => void>();
let ended = false;

function drive(request: StepRequest): Promise<RunReport> {
  return new Promise((resolve) => {
    waiting.set(request.step, resolve);
    process.channel?.ref();
    if (!ended) process.send?.(request);
  });
}

function hear({ step, report }: StepReply): void {
  waiting.get(step)?.(report);
  waiting.delete(step);
  // With nothing to wait for, a function that is stuck lets the process end.
  if (waiting.size === 0) process.channel?.unref();
}

function end(message: HostMessage): void {
  if (!ended) process.send?.(message, () => process.stdout.write("", () => process.exit(0)));
  ended = true;
}

function fail(error: unknown): void {
  const ours = error instanceof MillraceError || error instanceof TransientError;
  const failure = failureOf(
    ours ? error : new MillraceError(`The pipeline's function failed: ${messageOf(error)}`, { cause: error }),
  );
  end({ failure: { ...failure, message: redact(failure.message) } });
}

async function main(workDir: string, id: string): Promise<void> {
  const store = await findRun({ workDir, id });
  if (!store) throw noSuchRun({ workDir, id });
  const { plan } = store;
  const outputs = Object.values(plan.pipeline?.outputs ?? {}).flat();
  hidePasswords(locationVariables({ ...plan, inputs: [...plan.inputs, ...outputs] }));
  const loaded = await loadBundle(await tenantOf(store));
  hideVariables(loaded.jobs.flatMap(({ declaration }) => envNamesOf(declaration)));
  end({ final: await new Replay(store, loaded, { drive, fail }).run() });
}

// Only this process knows which variables the jobs hold secret.
for (const stream of [process.stdout, process.stderr]) {
  const write = stream.write.bind(stream);
  stream.write = (chunk: string | Uint8Array, ...rest: never[]) =>
    write(redact(Buffer.from(chunk).toString()), ...rest);
}

process.on("message", hear).on("uncaughtException", fail);
process.on("disconnect", () => process.exit(1));
process.channel?.unref();
process.once("beforeExit", () => fail(new MillraceError("The pipeline's function awaits something that never ends.")));
// These reach the whole process group, and the coordinator decides what they mean.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
main(process.argv[2], process.argv[3]).catch(fail);
