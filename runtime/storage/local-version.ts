/**
 * A local file's version: its size, modification time, status change time (ctime) and inode number.
 *
 * A program can set the modification time back, but not the ctime. The inode tells apart two files that were written
 * in one tick of the clock. The device number is left out, since each machine numbers its mounts in its own way.
 */

import { closeSync, existsSync, fstatSync, openSync, type Stats, statfsSync } from "node:fs";
import { orUndefined, remembered } from "../base/index.js";
import { changedError, isSameVersion } from "./version.js";

const NFS = 0x6969;
/**
 * By Linux's numbers: ext2 to 4, XFS, Btrfs, ZFS, tmpfs, overlayfs, Ceph, Lustre and NFS.
 * Others, such as FUSE, SMB and FAT, may make inode numbers up anew for each mount.
 */
const STABLE_INODES = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0x1021994, 0x794c7630, 0xc36400, 0xbd00bd0, NFS];

const typesByDevice = new Map<number, number>();

export function versionOf(path: string, stats: Stats): string {
  // A folder, or a device such as /dev/null, has no contents that its times would describe.
  if (!stats.isFile()) return `${stats.size}`;
  const inode = STABLE_INODES.includes(detectFileSystem(path, stats)) ? stats.ino : "";
  return `${stats.size}|${stats.mtimeMs}|${stats.ctimeMs}|${inode}`;
}

/** Throws unless the file that is open as `descriptor` has this version. */
export function checkVersion(path: string, descriptor: number, version: string): void {
  const found = versionOf(path, readFreshStatus(path, descriptor));
  if (isSameVersion(version, found)) return;
  const [size, modified, , inode] = version.split("|");
  const onlyStatus = isSameVersion([size, modified, "", inode].join("|"), found);
  throw changedError(
    path,
    onlyStatus ? "It was rewritten with its old time, or its permissions, owner or hard links were changed." : "",
  );
}

/** An NFS client keeps a file's status for up to a minute, unless the file is opened again. */
function readFreshStatus(path: string, descriptor: number): Stats {
  const stats = fstatSync(descriptor);
  if (detectFileSystem(path, stats) !== NFS || !existsSync(path)) return stats;
  closeSync(openSync(path, "r"));
  return fstatSync(descriptor);
}

function detectFileSystem(path: string, { dev }: Stats): number {
  // This fails for a file that has just been removed.
  return orUndefined(() => remembered(typesByDevice, dev, () => statfsSync(path).type)) ?? 0;
}
