import { isEnvReference, isLocal } from "../../../base/index.js";
import type { Split } from "../../format.js";
import { type FileSplit, SPLIT_SLOP } from "./splits.js";
import { solidArchiveOf } from "./stored-file.js";

/** Opening a remote file takes a round trip however small it is, so one task gets only so many. */
const MAX_REMOTE_FILES = 256;

interface Pack<Packed> {
  readonly splits: Packed[];
  bytes: number;
}

/**
 * Groups splits into tasks of about `maxBytes`, in the order of their first splits.
 * Splits with hosts share a task only with those of one host; the others only with their neighbours.
 * The members of a solid archive stay together, since each further task would have to pass over those before its own.
 */
export function packSplits<Packed extends Split>(splits: readonly Packed[], maxBytes: number): Packed[][] {
  const packs: Packed[][] = [];
  const open = new Map<string | undefined, Pack<Packed>>();
  let latest: { readonly pack: Pack<Packed>; readonly archive?: string } | undefined;
  for (const split of splits) {
    const archive = solidArchiveOf(split as Partial<FileSplit>);
    if (archive !== undefined && archive === latest?.archive) {
      latest.pack.splits.push(split);
      latest.pack.bytes += split.length;
      continue;
    }
    const hosts = split.hosts?.length ? split.hosts : [undefined];
    const bytes = needsOwnTask(split) ? Number.POSITIVE_INFINITY : split.length;
    const fits = (pack?: Pack<Packed>): boolean => pack !== undefined && pack.bytes + bytes <= maxBytes * SPLIT_SLOP;
    const fitting = hosts.findIndex((candidate) => fits(open.get(candidate)));
    const host = hosts[Math.max(0, fitting)];
    const pack = (fitting >= 0 && open.get(host)) || { splits: [], bytes: 0 };
    if (pack.splits.push(split) === 1) packs.push(pack.splits);
    pack.bytes += bytes;
    latest = { pack, archive };
    if (pack.bytes >= maxBytes || (pack.splits.length >= MAX_REMOTE_FILES && isRemote(split))) open.delete(host);
    else open.set(host, pack);
  }
  return packs;
}

/** A file of unknown size, or a share of a compressed one. */
function needsOwnTask({ length, size, sequential, compression }: Partial<FileSplit>): boolean {
  return sequential ? length === 0 : compression !== undefined && length !== size;
}

function isRemote({ path }: Split): boolean {
  return !isLocal(path) || isEnvReference(path);
}
