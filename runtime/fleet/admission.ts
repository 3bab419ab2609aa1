/** Whether this worker can serve a run: it must have the submitter's version, and see the run's folders. */
import { messageOf } from "../errors.js";
import { version } from "../project/package-info.js";
import { redact } from "../run/redact.js";
import { examineRun } from "../run/refusal.js";
import type { RunStore } from "../run/run-store.js";
import type { RunEntry } from "./registry.js";

export interface AdmissionHooks {
  onAccept(entry: RunEntry, store: RunStore): void;
  /** Called when a run is declined, and if it no longer is. */
  onChange(entry: RunEntry, refusal: string | undefined): void;
}

interface Verdict {
  readonly entry: RunEntry;
  readonly refusal: Promise<string | undefined>;
  readonly at: number;
}

/** A refusal is thought over after this long: a volume may have been mounted, or storage may have come back. */
const REFUSAL_LIFETIME_MS = 2000;

export class Admission {
  /** Reasons, by dispatch. */
  readonly declined: Record<string, string> = {};
  private readonly verdicts = new Map<string, Verdict>();
  private readonly hooks: AdmissionHooks;

  constructor(hooks: AdmissionHooks) {
    this.hooks = hooks;
  }

  async accepts(entry: RunEntry): Promise<boolean> {
    let verdict = this.verdicts.get(entry.dispatch);
    if (!verdict || (entry.dispatch in this.declined && Date.now() - verdict.at > REFUSAL_LIFETIME_MS)) {
      verdict = this.remember(entry, this.examine(entry));
    }
    return (await verdict.refusal) === undefined;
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

  private remember(entry: RunEntry, finding: Promise<string | undefined>): Verdict {
    const refusal = finding.then((reason) => {
      if (this.verdicts.get(entry.dispatch) !== verdict || reason === this.declined[entry.dispatch]) return reason;
      if (reason === undefined) delete this.declined[entry.dispatch];
      else this.declined[entry.dispatch] = reason;
      this.hooks.onChange(entry, reason);
      return reason;
    });
    const verdict: Verdict = { entry, refusal, at: Date.now() };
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
