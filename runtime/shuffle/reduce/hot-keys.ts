import { showValue } from "../../base/index.js";

const KEPT = 5;

/** A reducer's largest groups. */
export class HotKeys {
  /** Largest first. */
  readonly largest: { readonly key: string; readonly records: number }[] = [];
  private threshold = 0;

  offer(groups: { keyAgain(): unknown }, records: number): void {
    if (records > this.threshold) this.keep(showValue(groups.keyAgain()), records);
  }

  private keep(key: string, records: number): void {
    this.largest.push({ key, records });
    this.largest.sort((left, right) => right.records - left.records).splice(KEPT);
    this.threshold = this.largest[KEPT - 1]?.records ?? 0;
  }
}
