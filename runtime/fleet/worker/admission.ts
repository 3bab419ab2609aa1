/** Whether this worker can serve a run: it must have the submitter's version, and see the run's folders. */
import { messageOf, redact, version } from "../../base/index.js";
import type { RunStore } from "../../ledger/index.js";
import { examineRun } from "../../schedule/index.js";
import type { RunEntry } from "../redis/registry.js";

export interface AdmissionHooks {
  onAccept(entry: RunEntry, store: RunStore): void;
  /** Called when a run is declined, and if it no longer is. */
  onChange(entry: RunEntry, refusal: string | undefined): void;
}

interface Verdict {
  readonly entry: RunEntry;
  readonly refusal: Promise<string | undefined>;
  /** For a refusal: how long it is cached, and when it expires. The time starts once the answer is known. */
  readonly lifetime: number;
  expiresAt: number;
}

/** A refusal is checked again with backoff: a volume may have been mounted, or storage may have come back. */
const FIRST_LIFETIME_MS = 2000;
const MAX_LIFETIME_MS = 60_000;

export class Admission {
  /** Reasons, by dispatch. */
  readonly declined: Record<string, string> = {};
  private readonly verdicts = new Map<string, Verdict>();

  constructor(private readonly hooks: AdmissionHooks) {}

  async accepts(entry: RunEntry): Promise<boolean> {
    this.reviewRefusals();
    const verdict = this.verdicts.get(entry.dispatch);
    return verdict ? (await verdict.refusal) === undefined : this.reconsider(entry);
  }

  /** As `accepts`, but looks at the run again. For when it seems to have gone since it was accepted. */
  async reconsider(entry: RunEntry): Promise<boolean> {
    return (await this.remember(entry, this.examine(entry)).refusal) === undefined;
  }

  /** Starts to look again at the runs whose refusals have expired. */
  reviewRefusals(): void {
    for (const { entry, lifetime, expiresAt } of this.verdicts.values()) {
      if (Date.now() > expiresAt) this.remember(entry, this.examine(entry), Math.min(2 * lifetime, MAX_LIFETIME_MS));
    }
  }

  /** For a reason that shows only when an attempt starts. */
  decline(entry: RunEntry, reason: string): void {
    this.remember(entry, Promise.resolve(reason));
  }

  /** The runs that this worker has met and not yet forgotten. */
  known(): RunEntry[] {
    return [...this.verdicts.values()].map((verdict) => verdict.entry);
  }

  /** The entry of a run that this worker has met and not declined. It may have ended up to a tick ago. */
  entryOf(key: string): RunEntry | undefined {
    return this.known().findLast((entry) => entry.key === key && !(entry.dispatch in this.declined));
  }

  forget({ dispatch }: RunEntry): void {
    this.verdicts.delete(dispatch);
    delete this.declined[dispatch];
  }

  private remember(entry: RunEntry, finding: Promise<string | undefined>, lifetime = FIRST_LIFETIME_MS): Verdict {
    const refusal = finding.then((reason) => {
      if (reason !== undefined) verdict.expiresAt = Date.now() + lifetime;
      if (this.verdicts.get(entry.dispatch) !== verdict || reason === this.declined[entry.dispatch]) return reason;
      if (reason === undefined) delete this.declined[entry.dispatch];
      else this.declined[entry.dispatch] = reason;
      this.hooks.onChange(entry, reason);
      return reason;
    });
    const verdict: Verdict = { entry, refusal, lifetime, expiresAt: Number.POSITIVE_INFINITY };
    this.verdicts.set(entry.dispatch, verdict);
    return verdict;
  }

  private async examine(entry: RunEntry): Promise<string | undefined> {
    if (entry.version !== version) {
      return `It has Millrace ${version}, and the run was submitted with ${entry.version}. Use one version for both.`;
    }
    try {
      const { store, refusal } = await examineRun(entry);
      if (store) this.hooks.onAccept(entry, store);
      return refusal;
    } catch (error) {
      return `It cannot read the work directory: ${redact(messageOf(error))}`;
    }
  }
}
