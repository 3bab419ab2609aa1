import { UsageError } from "../errors.js";
import { localStorage } from "./local.js";
import { schemeOf } from "./location.js";
import type { Storage } from "./storage.js";

/** The storage that holds a path. Its driver loads on first use. */
export async function storageFor(path: string): Promise<Storage> {
  const scheme = schemeOf(path);
  if (scheme === undefined) return localStorage;
  throw new UsageError(`Millrace cannot read or write files at ${scheme}:// addresses.`);
}
