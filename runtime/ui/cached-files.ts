import { Files } from "../ledger/index.js";

const KEPT_PLANS = 32;

/** Parses each run's plan once. It lists every split, so it can be megabytes, and every reading of a run starts with it. */
export class CachedFiles extends Files {
  /** The least recently used first. */
  private readonly plans = new Map<string, { readonly version: string; readonly plan: unknown }>();

  override async read<Value>(path: string): Promise<Value | undefined> {
    if (!/\/plan(\.\d+)?\.json$/.test(path)) return super.read(path);
    const info = await (await this.at(path)).stat(path);
    const known = this.plans.get(path);
    this.plans.delete(path);
    if (!info) return undefined;
    const plan = known?.version === info.version ? (known.plan as Value) : await super.read<Value>(path);
    if (plan) this.plans.set(path, { version: info.version, plan });
    if (this.plans.size > KEPT_PLANS) this.plans.delete(this.plans.keys().next().value as string);
    return plan;
  }
}
