/** The first records that a run set aside, from the `_rejected` folder of its output. */

import { childOf, SUCCESS_FILE } from "../base/index.js";
import type { Success } from "../commit/index.js";
import { REJECTED_OUTPUT } from "../job/index.js";
import { isActive } from "../ledger/index.js";
import { readAt } from "../storage/index.js";
import type { Rejected } from "../task/index.js";
import type { RejectedList, RejectedRecord } from "./api.js";
import type { Catalog, CatalogEntry } from "./catalog.js";

const MAX_RECORDS = 100;
const MAX_BYTES = 4 * 2 ** 20;
const MAX_CHARS = 2000;
const PART = new RegExp(`^${REJECTED_OUTPUT}/[\\w-]+\\.jsonl$`);

export async function rejectedRecords({ summary }: CatalogEntry, catalog: Catalog): Promise<RejectedList> {
  const { state, rejected, endedAt = 0, counters } = summary;
  const total = counters.BAD_RECORDS ?? 0;
  const none = (unavailable?: string): RejectedList => ({ records: [], total, path: rejected?.path, unavailable });
  if (total === 0) return none();
  if (isActive(state)) return none("They are written with the output, and can be read once the run has succeeded.");
  if (!rejected) return none("They are written with an output folder, and this run left none.");

  const { files } = catalog;
  const folder = rejected.path.slice(0, -`/${REJECTED_OUTPUT}`.length);
  const success = await files.read<Success>(childOf(folder, SUCCESS_FILE));
  const parts =
    success?.files.filter(
      ({ name }) => PART.test(name) && name.startsWith(`${REJECTED_OUTPUT}/${rejected.prefix ?? ""}`),
    ) ?? [];
  const replaced = [...(await catalog.read()).runs.values()].some(
    ({ summary: other }) =>
      other.rejected?.path === rejected.path && !other.rejected.prefix && (other.endedAt ?? 0) > endedAt,
  );
  if (replaced || parts.reduce((sum, { records }) => sum + records, 0) !== total)
    return none("The output that held them has since been replaced or removed.");

  const records: RejectedRecord[] = [];
  let room = MAX_BYTES;
  for (const { name, bytes } of parts.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
    if (room <= 0 || records.length === MAX_RECORDS) break;
    const path = childOf(folder, name);
    const end = Math.min(room, bytes);
    const file = await (await files.at(path)).open(path, { end });
    const lines = String(await readAt(file, 0, end).finally(() => file.close())).split("\n");
    const cut = lines.pop();
    records.push(...lines.slice(0, MAX_RECORDS - records.length).map((line) => recordOf(JSON.parse(line))));
    if (cut && records.length === 0) records.push(recordOf({ path: name, reason: "Too long to show.", raw: cut }));
    room -= bytes;
  }
  return { records, total, path: rejected.path };
}

function recordOf(stored: Rejected): RejectedRecord {
  const position = (["line", "row", "offset", "key"] as const).flatMap((field) =>
    stored[field] === undefined ? [] : `${field} ${stored[field]}`,
  );
  const origin = [stored.path, ...position].filter(Boolean).join(", ");
  return { origin, reason: shortened(stored.reason), raw: shortened(stored.raw ?? "") };
}

function shortened(text: string): string {
  return text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS)}…` : text;
}
