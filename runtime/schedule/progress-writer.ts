/** What a coordinator writes to show that its run is being driven. */
import { MillraceError } from "../base/index.js";
import { folderWithoutClaim, heartbeatPaths } from "../commit/index.js";
import { heartbeat, type Progress, type RunReport, type RunStore } from "../ledger/index.js";

const CLAIM_BEAT_MS = 5000;

export class ProgressWriter {
  private claimBeatAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly claim: string,
    private readonly now: () => number,
  ) {}

  /** Stores the progress, and less often a heartbeat in each output folder. */
  async write(store: RunStore, report: RunReport, fleet: boolean): Promise<void> {
    const beat = heartbeat(fleet);
    await store.files.write(store.path("progress.json"), { beat, report } satisfies Progress);
    if (this.now() - this.claimBeatAt < CLAIM_BEAT_MS) return;
    this.claimBeatAt = this.now();
    await this.checkClaim(store);
    for (const path of heartbeatPaths(store, this.claim)) await store.files.write(path, beat);
  }

  async checkClaim(store: RunStore): Promise<void> {
    const folder = await folderWithoutClaim(store, this.claim);
    if (folder) throw new MillraceError(`The run's staging folder in ${folder} has been removed. Resume the run.`);
  }
}
