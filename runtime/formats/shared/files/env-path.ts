/** A URL given as `env:NAME` may hold a secret, so the files under it are known as `env:NAME/REST` in plans. */
import { resolve } from "node:path";
import { childOf, isEnvReference, isLocal, resolveEnv, withSlashes } from "../../../base/index.js";
import { globBase } from "./glob.js";

export interface InputPath {
  /** Never stored or shown. */
  readonly address: string;
  /** All that `address` leads to is this, or is in it. */
  readonly base: string;
  /** The name to store and show for a file found under `address`. */
  label(found: string): string;
}

export function inputPathOf(given: string): InputPath {
  const resolved = resolveEnv(given);
  const address = isLocal(resolved) ? withSlashes(resolve(resolved)) : resolved;
  const base = childOf(globBase(address));
  if (isLocal(address) || !isEnvReference(given)) return { address, base, label: (found) => found };
  return { address, base, label: (found) => (found === address ? given : given + found.slice(base.length)) };
}

/** The reverse of `InputPath.label`. */
export function addressOf(label: string): string {
  if (!isEnvReference(label)) return label;
  const slash = label.indexOf("/");
  if (slash < 0) return resolveEnv(label);
  return childOf(globBase(resolveEnv(label.slice(0, slash))), label.slice(slash + 1));
}
