/** Copies of remote side inputs, so that a machine fetches each once, however many of its processes read it. */
import { mkdirSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import type { FileSplit } from "../../formats/files/index.js";
import type { Split } from "../../formats/format.js";
import { isEnvReference, isLocal } from "../../storage/location.js";
import type { RunSettings } from "../task.js";

const BLOCK_BYTES = 2 ** 20;

interface Copy {
  readonly path: string;
  readonly fetched: Promise<void>;
  readonly stop: AbortController;
  /** The nonces of the runs that use it. */
  readonly users: Set<string>;
}

export class LocalCopies {
  private readonly copies = new Map<string, Copy>();
  private made = 0;

  /** Whoever owns `folder` removes it. */
  constructor(private readonly folder: string) {}

  /** The same splits, those of remote files with a `copy`. Undefined if `signal` aborts first. */
  async of(
    side: RunSettings["side"],
    run: { nonce: string; group: string },
    signal: AbortSignal,
  ): Promise<RunSettings["side"] | undefined> {
    const local: Record<string, Split[]> = {};
    for (const [name, splits] of Object.entries(side)) {
      local[name] = [];
      for (const split of splits) {
        const copy = isRemoteFile(split) && !signal.aborted ? this.copyOf(split, run.group) : undefined;
        copy?.users.add(run.nonce);
        if (copy) await Promise.race([copy.fetched, new Promise((done) => signal.addEventListener("abort", done))]);
        local[name].push(copy ? ({ ...split, copy: copy.path } as FileSplit) : split);
      }
    }
    return signal.aborted ? undefined : local;
  }

  /** Removes the copies that only this run used; or, with no run, all of them. */
  release(nonce?: string): void {
    for (const [key, { users, path, stop }] of this.copies) {
      if (nonce !== undefined && !(users.delete(nonce) && users.size === 0)) continue;
      this.copies.delete(key);
      stop.abort();
      rmSync(path, { force: true });
    }
  }

  /** Only the steps of one pipeline share a copy: a server may give no version by which to tell a change. */
  private copyOf(file: FileSplit, group: string): Copy {
    const key = JSON.stringify([group.split(" ")[0], file.path, file.version]);
    const known = this.copies.get(key);
    if (known) return known;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const path = join(this.folder, `side-${this.made++}`);
    const stop = new AbortController();
    const copy = { path, stop, users: new Set<string>(), fetched: download(file, path, stop.signal) };
    copy.fetched.catch(() => {
      if (this.copies.get(key) === copy) this.copies.delete(key);
      rmSync(path, { force: true });
    });
    this.copies.set(key, copy);
    return copy;
  }
}

/** A table's or a custom format's splits have no version. */
function isRemoteFile(split: Split & Partial<FileSplit>): split is FileSplit {
  return (
    split.version !== undefined && split.size !== undefined && (!isLocal(split.path) || isEnvReference(split.path))
  );
}

async function download(
  { path, size, version, sequential }: FileSplit,
  to: string,
  signal: AbortSignal,
): Promise<void> {
  const { openBytes } = await import("../../formats/files/bytes.js");
  const stream = await openBytes({ path, size, version, sequential, length: size });
  try {
    const file = await open(to, "wx", 0o600);
    try {
      const block = Buffer.allocUnsafe(BLOCK_BYTES);
      for (let count = await stream.read(block); count > 0; count = await stream.read(block)) {
        signal.throwIfAborted();
        await file.writeFile(block.subarray(0, count));
      }
      signal.throwIfAborted();
    } finally {
      await file.close();
    }
  } finally {
    await stream.close();
  }
}
