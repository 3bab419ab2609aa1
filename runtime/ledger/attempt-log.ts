import { redact } from "../base/index.js";
import type { Files } from "./files.js";

/** Of longer output, this much of the start and as much of the end are kept. */
const KEPT_CHARS = 32 * 1024;
const SAVE_DELAY_MS = 1000;

/** What one attempt prints. It is saved as it goes, and a log that cannot be saved does not fail its task. */
export class AttemptLog {
  private head = "";
  private tail = "";
  private length = 0;
  private timer?: NodeJS.Timeout;
  private saving: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly files: Files,
    private readonly path: string,
  ) {}

  add(text: string): void {
    const room = KEPT_CHARS - this.head.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 2 * KEPT_CHARS) this.tail = this.tail.slice(-KEPT_CHARS);
    this.length += text.length;
    this.timer ??= setTimeout(() => void this.save(), SAVE_DELAY_MS);
  }

  async save(): Promise<void> {
    if (this.timer) {
      clearTimeout(this.timer);
      this.timer = undefined;
      const tail = this.tail.slice(-KEPT_CHARS);
      const left = this.length - this.head.length - tail.length;
      const bytes = Buffer.from(redact(`${this.head}${left > 0 ? `\n[${left} characters left out]\n` : ""}${tail}`));
      const write = async (): Promise<void> => (await this.files.at(this.path)).write(this.path, [bytes]);
      this.saving = this.saving.then(write).catch(() => {});
    }
    await this.saving;
  }
}
