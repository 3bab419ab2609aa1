import type { RunAddress, RunReport, Watch } from "../ledger/index.js";

/** What `openFleet(url)` resolves to, once Redis has answered. */
export interface Fleet {
  /** How many tasks the fleet runs at once, for planning. 0 when it has no workers. */
  slots(): Promise<number>;
  /** Hands a submitted or resumed run to the workers. Repeating it is harmless. */
  enqueue(run: RunAddress): Promise<void>;
  /** Resolves when the run is no longer active, in whatever state. */
  watch(run: RunAddress, watch: Watch): Promise<RunReport>;
  /** Why the run is waiting, if it is: the fleet has no workers, or they decline it. */
  explain(run: RunAddress): Promise<string | undefined>;
  /** The work directories of the runs that Redis knows. */
  workDirs(): Promise<string[]>;
  /** Drops what Redis holds of a run that has ended, and stops its attempts. */
  forget(run: RunAddress): Promise<void>;
  /**
   * Drops what Redis holds of the runs, or of run `id`, whose files are missing from these work directories.
   * A run that some worker still sees is kept.
   */
  forgetRemoved(workDirs: readonly string[], id?: string): Promise<{ removed: RunAddress[]; kept: RunAddress[] }>;
  close(): Promise<void>;
}
