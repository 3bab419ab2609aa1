import { type Storage, storageFor } from "../storage/index.js";

/** Small JSON files on any storage. Everything that a run stores goes through one of these. */
export class Files {
  readonly at: (path: string) => Promise<Storage>;

  constructor(at: (path: string) => Promise<Storage> = storageFor) {
    this.at = at;
  }

  async exists(path: string): Promise<boolean> {
    return (await (await this.at(path)).stat(path)) !== undefined;
  }

  async names(folder: string): Promise<string[]> {
    return (await this.at(folder)).names(folder);
  }

  async readBytes(path: string): Promise<Buffer | undefined> {
    return (await this.at(path)).read(path);
  }

  /** Undefined if the file is missing, or torn as a power cut can leave one that was not flushed. */
  async read<Value>(path: string): Promise<Value | undefined> {
    const bytes = await this.readBytes(path);
    try {
      return bytes && JSON.parse(bytes.toString());
    } catch {
      return undefined;
    }
  }

  /**
   * For a file that `write` replaces from time to time, and that may be caught half written. It waits up to 2.5 s for
   * a writer on a busy machine or slow storage, since a missing heartbeat has a live run taken for dead.
   */
  async readChanging<Value>(path: string): Promise<Value | undefined> {
    for (let tries = 1; ; tries++) {
      const value = await this.read<Value>(path);
      if (value !== undefined || tries === 10 || !(await this.exists(path))) return value;
      await new Promise((done) => setTimeout(done, 5 * 2 ** (tries - 1)));
    }
  }

  /** Creates the file if it is absent, and says whether it did. */
  async publish(path: string, value: unknown, options?: { readonly durable?: boolean }): Promise<boolean> {
    return (await this.at(path)).publish(path, Buffer.from(JSON.stringify(value)), options);
  }

  /** Publishes a value, and resolves to the one that is stored. A file that a power cut has torn is written again. */
  async agreeOn<Value>(path: string, value: Value, options?: { readonly durable?: boolean }): Promise<Value> {
    const stored = (await this.publish(path, value, options)) ? value : await this.read<Value>(path);
    if (stored === undefined) await this.write(path, value);
    return stored ?? value;
  }

  async write(path: string, value: unknown): Promise<void> {
    await (await this.at(path)).write(path, [Buffer.from(JSON.stringify(value))]);
  }

  async remove(path: string): Promise<void> {
    await (await this.at(path)).remove(path);
  }

  async flush(path: string): Promise<void> {
    await (await this.at(path)).flush?.(path);
  }
}
