/** Storage in memory, as a disk or as an object store. Each method takes effect at once; the world adds the faults. */
import { readFileSync } from "node:fs";
import { posix } from "node:path";

const missing = (path: string) => Object.assign(new Error(`ENOENT: ${path}`), { code: "ENOENT" });

export class MemoryStorage {
  readonly files = new Map<string, { bytes: Buffer; version: string }>();
  private readonly folders = new Set<string>();
  /** An object store's unfinished uploads, which no listing shows. */
  readonly uploads = new Map<string, Buffer>();
  private versions = 0;

  /** A disk has real folders and can rename. An object store has neither, so a late write always succeeds. */
  constructor(readonly disk: boolean) {}

  stat(path: string) {
    const file = this.files.get(path);
    if (file) return { path, folder: false, size: file.bytes.length, version: file.version };
    const folder = this.disk ? this.folders.has(path) : this.names(path).length > 0;
    return folder ? { path, folder, size: 0, version: "" } : undefined;
  }

  names(folder: string) {
    return [...new Set(this.under(folder).map((path) => path.slice(folder.length + 1).split("/")[0]))];
  }

  list(folder: string) {
    return this.names(folder).map((name) => this.stat(`${folder}/${name}`));
  }

  under(folder: string) {
    const prefix = `${folder}/`;
    return [...this.files.keys(), ...this.folders].filter((path) => path.startsWith(prefix));
  }

  read(path: string) {
    return this.files.get(path)?.bytes;
  }

  write(path: string, chunks: Uint8Array[]) {
    if (this.disk && !this.folders.has(posix.dirname(path))) throw missing(path);
    const bytes = Buffer.concat(chunks);
    // As with an ETag, the same bytes have the same version.
    const version = this.disk ? String(++this.versions) : bytes.toString();
    this.files.set(path, { bytes, version });
  }

  publish(path: string, bytes: Uint8Array) {
    if (this.files.has(path)) return false;
    this.write(path, [bytes]);
    return true;
  }

  makeFolder(path: string) {
    for (let folder = path; this.disk && folder !== "/"; folder = posix.dirname(folder)) this.folders.add(folder);
  }

  remove(path: string, { via, version }: { via?: string; version?: string } = {}) {
    if (via && (this.disk ? !this.folders.has(via) : this.files.get(path)?.version !== version)) return;
    for (const gone of [path, ...this.under(path)]) {
      this.files.delete(gone);
      this.folders.delete(gone);
    }
    for (const staged of this.uploads.keys()) if (staged.startsWith(`${path}/`)) this.uploads.delete(staged);
  }

  removeIfEmpty(folder: string) {
    if (this.under(folder).length === 0) this.folders.delete(folder);
  }

  stage(localFile: string, staged: string) {
    if (!this.disk) this.uploads.set(staged, readFileSync(localFile));
    return staged;
  }

  /** What a task does with a finished part. */
  stageText(staged: string, text: string) {
    if (this.disk) this.write(staged, [Buffer.from(text)]);
    else this.uploads.set(staged, Buffer.from(text));
  }

  place(staged: string, final: string) {
    const bytes = this.disk ? this.read(staged) : this.uploads.get(staged);
    if (!bytes && this.files.has(final)) return;
    if (!bytes) throw missing(staged);
    this.makeFolder(posix.dirname(final));
    this.write(final, [bytes]);
    this.files.delete(staged);
    this.uploads.delete(staged);
  }

  flush(path: string) {
    if (this.disk && !this.stat(path)) throw missing(path);
  }
}
