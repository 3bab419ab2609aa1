/** The process that runs a pipeline's function, seen from its coordinator, which loads none of the user's code. */
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { RunReport } from "../run/report.js";
import type { RunStore } from "../run/run-store.js";
import { OrphanGuard } from "../tasks/pool/orphan-guard.js";
import { environmentOf } from "../tasks/pool/profile.js";
import type { HostMessage, StepReply, StepRequest } from "./messages.js";

const MAIN = fileURLToPath(new URL("./host-main.js", import.meta.url));
/** A process that the function has started can keep the pipes open. */
const LAST_WORDS_MS = 1000;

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
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", hooks.onLog);
  child.on("message", async (message: HostMessage) => {
    if (!("step" in message)) end = message;
    else {
      const report = await hooks.drive(message);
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
    guard.close();
  }
}
