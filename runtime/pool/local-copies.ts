/** Copies of remote side inputs, so that a machine fetches each once, however many of its processes read it. */
import { rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isEnvReference, isLocal } from "../base/index.js";
import { type FileSplit, outerFileOf, type Split, type StoredFile } from "../formats/index.js";
import type { StepSettings } from "../job/index.js";
import type { TemporaryFolder } from "./temporary-folder.js";

/** Each round of a pipeline's loop may bring a new side input, so those that no task is using cannot all be kept. */
const MAX_IDLE_BYTES = 2 ** 30;

type Side = StepSettings["side"];

interface Copy {
  readonly path: string;
  readonly size: number;
  readonly group: string;
  readonly fetched: Promise<void>;
  readonly stop: AbortController;
  /** The signals of the attempts that are using it. */
  readonly pins: Set<AbortSignal>;
}

export class LocalCopies {
  /** The least recently used first. */
  private readonly copies = new Map<string, Copy>();
  private made = 0;

  constructor(
    private readonly folder: TemporaryFolder,
    private readonly maxIdleBytes: number = MAX_IDLE_BYTES,
  ) {}

  /**
   * The same splits, those of remote files with a `copy`. Undefined if `signal` aborts first.
   * The copies stay until `signal` aborts or is given to `unpin`, and then for as long as there is room.
   */
  async of(side: Side, run: { readonly group: string }, signal: AbortSignal): Promise<Side | undefined> {
    let onAbort = (): void => {};
    const aborted = new Promise<void>((resolve) => (onAbort = resolve));
    signal.addEventListener("abort", onAbort);
    try {
      const local: Record<string, Split[]> = {};
      for (const [name, splits] of Object.entries(side)) {
        local[name] = [];
        for (const split of splits) {
          const copy = isRemoteFile(split) && !signal.aborted ? this.copyOf(outerFileOf(split), run.group) : undefined;
          copy?.pins.add(signal);
          if (copy) await Promise.race([copy.fetched, aborted]);
          local[name].push(copy ? ({ ...split, copy: copy.path } as FileSplit) : split);
        }
      }
      this.trim();
      return signal.aborted ? undefined : local;
    } catch (error) {
      this.unpin(signal);
      throw error;
    } finally {
      signal.removeEventListener("abort", onAbort);
    }
  }

  unpin(signal: AbortSignal | undefined): void {
    if (signal) for (const { pins } of this.copies.values()) pins.delete(signal);
  }

  /** Removes the copies of a run and its steps; or, with no group, all of them. */
  release(group?: string): void {
    for (const [key, copy] of this.copies) if (group === undefined || copy.group === group) this.remove(key, copy);
  }

  private trim(): void {
    const idle = [...this.copies].filter(([, { pins }]) => [...pins].every(({ aborted }) => aborted));
    let bytes = idle.reduce((sum, [, { size }]) => sum + size, 0);
    for (const [key, copy] of idle) {
      if (bytes <= this.maxIdleBytes) return;
      bytes -= copy.size;
      this.remove(key, copy);
    }
  }

  private remove(key: string, copy: Copy): void {
    if (this.copies.get(key) === copy) this.copies.delete(key);
    copy.stop.abort();
    rmSync(copy.path, { force: true });
  }

  /** Only the steps of one pipeline share a copy: a server may give no version by which to tell a change. */
  private copyOf(file: StoredFile, group: string): Copy {
    const key = JSON.stringify([group, file.path, file.version]);
    const copy = this.copies.get(key) ?? this.fetch(file, group, key);
    this.copies.delete(key);
    this.copies.set(key, copy);
    return copy;
  }

  private fetch(file: StoredFile, group: string, key: string): Copy {
    const path = join(this.folder.make(), `side-${this.made++}`);
    const stop = new AbortController();
    const fetched = download(file, path, stop.signal);
    const copy: Copy = { path, size: file.size, group, fetched, stop, pins: new Set() };
    fetched.catch(() => this.remove(key, copy));
    return copy;
  }
}

/** A table's or a custom format's splits have no version. */
function isRemoteFile(split: Split & Partial<FileSplit>): split is FileSplit {
  return (
    split.version !== undefined && split.size !== undefined && (!isLocal(split.path) || isEnvReference(split.path))
  );
}

async function download({ path, size, version, sequential }: StoredFile, to: string, signal: AbortSignal) {
  const { readChunks } = await import("../formats/index.js");
  const chunks = readChunks({ path, size, version, sequential, length: size });
  await writeFile(to, chunks, { flag: "wx", mode: 0o600, signal });
}
