/** What Redis knows. Runs are read from storage, so an outage of Redis must not hold up the pages that show them. */

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/index.js";
import { type FleetClient, loadClient, type WorkerInfo } from "../fleet/index.js";
import type { RunAddress } from "../ledger/index.js";

const PATIENCE_MS = 1000;

export interface FleetState {
  readonly workers: readonly WorkerInfo[];
  readonly workDirs: readonly string[];
  readonly problem?: string;
}

export class FleetView {
  private latest: FleetState = { workers: [], workDirs: [] };
  private reading?: Promise<FleetState>;

  static async open(url: string): Promise<FleetView> {
    const { openFleet } = await loadClient();
    const view = new FleetView(url, await openFleet(url));
    await view.refresh();
    return view;
  }

  private constructor(
    readonly url: string,
    private readonly client: FleetClient,
  ) {}

  /** When Redis is slow, this is what it said last. */
  read(): Promise<FleetState> {
    this.reading ??= Promise.race([this.refresh(), sleep(PATIENCE_MS)]).then(() => this.latest);
    return this.reading;
  }

  /** Why the run is waiting, if it is. */
  explain(run: RunAddress): Promise<string | undefined> {
    return Promise.race([this.client.explain(run).catch(messageOf), sleep(PATIENCE_MS, this.latest.problem)]);
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async refresh(): Promise<void> {
    try {
      const [workers, workDirs] = await Promise.all([this.client.workers(), this.client.workDirs()]);
      this.latest = { workers, workDirs: [...new Set([...this.latest.workDirs, ...workDirs])] };
    } catch (error) {
      this.latest = { workers: [], workDirs: this.latest.workDirs, problem: messageOf(error) };
    }
    this.reading = undefined;
  }
}
