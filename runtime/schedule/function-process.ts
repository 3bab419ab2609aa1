/** The process that runs a pipeline's function, seen from its coordinator, which loads none of the user's code. */

import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { programPath } from "../base/index.js";
import type { PipelinePlan, RunReport, RunStore } from "../ledger/index.js";
import { environmentOf, OrphanGuard } from "../pool/index.js";
import type { HostMessage, StepReply, StepRequest } from "./function-messages.js";

const MAIN = programPath("pipeline/function-main");
/** A process that the function has started can keep the pipes open. */
const LAST_WORDS_MS = 1000;
const CHECK_MS = 200;
const START_MS = 1000;
const MAX_STOPPED_MS = 5000;

export type HostEnd = Exclude<HostMessage, StepRequest>;

export interface HostHooks {
  /** Kills the process. */
  readonly signal: AbortSignal;
  /** Resolves to undefined for a step that has not succeeded. */
  drive(request: StepRequest): Promise<RunReport | undefined>;
  onLog(text: string): void;
}

/** Runs the function from its start. Resolves once the process has gone. */
export async function runHost({ address, plan }: RunStore, hooks: HostHooks): Promise<HostEnd> {
  const guard = new OrphanGuard(join(tmpdir(), `millrace-${randomUUID()}`));
  const child = fork(MAIN, [address.workDir, address.id], {
    env: environmentOf(plan.profile),
    execArgv: [...guard.nodeFlags],
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  guard.watch(child);
  const kill = (): void => void child.kill("SIGKILL");
  hooks.signal.addEventListener("abort", kill);
  let end: HostEnd | undefined;
  let underWay = 0;
  let idleMs = 0;
  let stoppedMs = 0;
  // Counted in checks, so that waking from a freeze of the whole machine times nothing out.
  const timer = setInterval(() => {
    idleMs = underWay > 0 ? 0 : idleMs + CHECK_MS;
    stoppedMs = isStopped(child.pid) ? stoppedMs + CHECK_MS : 0;
    const { timeoutMs } = plan.pipeline as PipelinePlan;
    if (idleMs <= timeoutMs + START_MS && stoppedMs <= MAX_STOPPED_MS) return;
    const message = `The pipeline's function is frozen, or ran no step for ${timeoutMs / 1000} s. If it is slow and not stuck, raise the pipeline's "timeout".`;
    end ??= { failure: { kind: "passing", message } };
    kill();
  }, CHECK_MS);
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", hooks.onLog);
  child.on("message", async (message: HostMessage) => {
    if (!("step" in message)) end = message;
    else {
      underWay++;
      const report = await hooks.drive(message);
      underWay--;
      if (report) child.send({ step: message.step, report } satisfies StepReply, () => {});
    }
  });
  try {
    const closed = new Promise((resolve) => child.once("close", resolve));
    const [status, signal] = await once(child, "exit");
    await Promise.race([closed, once(AbortSignal.timeout(LAST_WORDS_MS), "abort")]);
    const message = `The process of the pipeline's function ended with ${signal ?? `exit status ${status}`}.`;
    return end ?? { failure: { kind: "passing", message } };
  } finally {
    hooks.signal.removeEventListener("abort", kill);
    clearInterval(timer);
    guard.close();
  }
}

/** Whether a signal has stopped the process. False where the system does not tell. */
function isStopped(pid: number | undefined): boolean {
  try {
    return /^State:\s*T/m.test(readFileSync(`/proc/${pid}/status`, "latin1"));
  } catch {
    return false;
  }
}
