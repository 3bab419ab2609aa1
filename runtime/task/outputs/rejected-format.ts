import type { PartFormat, Position } from "../../formats/index.js";

/** One line of a file in `_rejected/`. A record has a `path` and a position; a reducer's group has a `key`. */
export interface Rejected extends Position {
  readonly path?: string;
  readonly key?: string;
  readonly reason: string;
  readonly raw?: string;
}

export const REJECTED_FORMAT: PartFormat = {
  extension: ".jsonl",
  open: (out) => ({ write: (_key, rejected) => out.append(Buffer.from(`${JSON.stringify(rejected)}\n`)) }),
};
