/** Creates a file whole, and only if it is absent, on local disk. */
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, ignoringCodes, orUndefined, renameFile } from "../base/index.js";

/** How systems say that a file system has no hard links. Windows says `EISDIR` of exFAT. */
const NO_LINKS = ["EPERM", "ENOTSUP", "EOPNOTSUPP", "ENOSYS", "EINVAL", "EISDIR"];
/** How they refuse to rename a folder onto one that is in use. */
const OCCUPIED = ["ENOTEMPTY", "EEXIST", "EPERM", "EACCES"];
const MAX_TRIES = 100;

/** False if the file was there already. */
export function publishFile(path: string, bytes: Uint8Array, flush: boolean): boolean {
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    fs.writeFileSync(temporary, bytes, { flush });
    return link(temporary, path) ?? publishByRenaming(temporary, path);
  } finally {
    orUndefined(() => fs.unlinkSync(temporary), ignoringCodes("ENOENT", "ENOTDIR"));
  }
}

/** Undefined where there are no hard links. */
function link(temporary: string, path: string): boolean | undefined {
  try {
    fs.linkSync(temporary, path);
    return true;
  } catch (error) {
    return codeOf(error) === "EEXIST" ? false : ignoringCodes(...NO_LINKS)(error);
  }
}

/**
 * A rename replaces a file, but not a folder that holds one. So the file waits in a folder, which is renamed to be the
 * path's lock. Whoever finds the lock taken moves the file in it into place, so an owner that dies blocks nobody.
 */
function publishByRenaming(temporary: string, path: string): boolean {
  const lock = join(dirname(path), `.${basename(path)}.lock`);
  const [own, name] = [`${temporary}.lock`, basename(temporary)];
  const moveIntoPlace = (waiting: string): void => {
    if (!fs.existsSync(path)) orUndefined(() => renameFile(join(lock, waiting), path), ignoringCodes("ENOENT"));
  };
  fs.mkdirSync(own);
  try {
    renameFile(temporary, join(own, name));
    for (let tries = 1; !fs.existsSync(path); tries++) {
      if (succeeds(() => fs.renameSync(own, lock), tries < MAX_TRIES ? OCCUPIED : [])) {
        moveIntoPlace(name);
        return !succeeds(() => fs.unlinkSync(join(lock, name)), ["ENOENT"]);
      }
      const waiting = orUndefined(() => fs.readdirSync(lock))?.find((other) => /^\.[^_].*\.tmp$/.test(other));
      if (waiting) moveIntoPlace(waiting);
      else orUndefined(() => fs.rmdirSync(lock));
    }
    return false;
  } finally {
    fs.rmSync(own, { recursive: true, force: true });
    orUndefined(() => fs.rmdirSync(lock));
  }
}

function succeeds(action: () => void, refusals: readonly string[]): boolean {
  return orUndefined(() => action() ?? true, ignoringCodes(...refusals)) === true;
}
