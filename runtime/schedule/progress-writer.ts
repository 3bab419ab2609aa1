/** What a coordinator writes to show that its run is being driven. */
import { MillraceError } from "../base/index.js";
import { folderWithoutClaim, heartbeatPaths } from "../commit/index.js";
import { heartbeat, type Progress, type RunReport, type RunStore } from "../ledger/index.js";

const CLAIM_BEAT_MS = 5000;

export class Pulse {
  private readonly store: RunStore;
  private readonly claim: string;
  private readonly now: () => number;
  private claimBeatAt = Number.NEGATIVE_INFINITY;

  constructor(store: RunStore, claim: string, now: () => number = Date.now) {
    this.store = store;
    this.claim = claim;
    this.now = now;
  }

  /** Stores the progress, and less often a heartbeat in each output folder. */
  async beat(report: RunReport, fleet: boolean): Promise<void> {
    const { store } = this;
    const beat = heartbeat(fleet);
    await store.files.write(store.path("progress.json"), { beat, report } satisfies Progress);
    if (this.now() - this.claimBeatAt < CLAIM_BEAT_MS) return;
    this.claimBeatAt = this.now();
    await this.checkClaim();
    for (const path of heartbeatPaths(store, this.claim)) await store.files.write(path, beat);
  }

  async checkClaim(): Promise<void> {
    const folder = await folderWithoutClaim(this.store, this.claim);
    if (folder) throw new MillraceError(`The run's staging folder in ${folder} has been removed. Resume the run.`);
  }
}
