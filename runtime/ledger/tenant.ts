import { isEnvReference, MillraceError, mapValues, Redactor, sha256 } from "../base/index.js";
import type { Tenant } from "../pool/index.js";
import type { RunPlan } from "./plan.js";
import type { RunStore } from "./run-store.js";

/** Fetches a run's bundle, checks it against its hash, and says what kind of process can run it. */
export async function fetchTenant({ files, plan }: RunStore): Promise<Tenant> {
  const { path, hash, kind } = plan.bundle;
  const code = (await files.readBytes(path))?.toString();
  if (code === undefined || sha256(code) !== hash) {
    throw new MillraceError(`The job's bundle ${path} is missing or does not match its hash, so it was not run.`);
  }
  const environment = mapValues(plan.secrets, (_url, name) => process.env[name]);
  return { group: plan.nonce, profile: plan.profile, code, hash, kind, environment };
}

/** For what reaches a task's pipes unmasked: the output of its child processes, native code and module loading. */
export function redactorOf(plan: RunPlan): Redactor {
  const redactor = new Redactor();
  redactor.hideVariables(plan.envNames ?? []);
  redactor.hidePasswords(locationVariables(plan));
  return redactor;
}

/** The environment variables that hold the run's locations. */
export function locationVariables({ inputs, request, secrets }: RunPlan): string[] {
  const named = [...inputs, ...Object.values(request.output).flat()].filter(isEnvReference);
  return [...new Set([...named.map((location) => location.slice("env:".length)), ...Object.keys(secrets)])];
}
