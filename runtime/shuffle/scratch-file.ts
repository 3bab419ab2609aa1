import { randomUUID } from "node:crypto";
import { closeSync, openSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { TransientError } from "../base/index.js";
import { readFully, writeFully } from "../storage/index.js";

/** A local file for what does not fit in memory. It is read and written synchronously, from inside user code. */
export class ScratchFile {
  size = 0;
  private readonly path: string;
  private descriptor?: number;

  /** The file is made on first use. */
  constructor(folder: string) {
    this.path = join(folder, randomUUID());
  }

  append(bytes: Uint8Array): void {
    this.descriptor ??= openSync(this.path, "wx+", 0o600);
    writeFully(this.descriptor, bytes);
    this.size += bytes.length;
  }

  read(into: Uint8Array, position: number): void {
    if (this.descriptor === undefined || readFully(this.descriptor, into, position) < into.length) throw this.damaged();
  }

  damaged(): Error {
    return new TransientError(`The scratch file ${this.path} is damaged.`);
  }

  dispose(): void {
    if (this.descriptor === undefined) return;
    closeSync(this.descriptor);
    this.descriptor = undefined;
    this.size = 0;
    unlinkSync(this.path);
  }
}
