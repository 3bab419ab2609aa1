import { explainValue } from "../jsonl/explain.js";
import { JsonSource } from "../jsonl/json-source.js";
import type { ValueReader } from "./value-reader.js";

export class JsonValuesSource extends JsonSource<ValueReader> {
  /** Scanning a record finds its end too. Only one that is broken, or that the block cuts, is looked through again. */
  next(): boolean {
    const { records } = this;
    if (!records.seek()) return false;
    const end = this.scanner.record(records.start);
    if (records.take(end)) return true;
    if (!records.next()) return false;
    return end === records.end || this.refuse(explainValue(records.raw(), this.row));
  }
}
