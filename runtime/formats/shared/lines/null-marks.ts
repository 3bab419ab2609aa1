/**
 * Hive, MySQL and PostgreSQL write null as `\N`. Millrace never does, so in its own outputs that is text, with or
 * without quotes. They are known by the `_SUCCESS` that lists them.
 */
import {
  codeOf,
  eachLimited,
  listedFilesOf,
  MillraceError,
  remembered,
  SUCCESS_FILE,
  stemOf,
} from "../../../base/index.js";
import { storageFor } from "../../../storage/index.js";
import type { PlanContext } from "../../format.js";
import { addressOf } from "../files/env-path.js";
import { mayBeNullMark } from "../text-cells/from-text.js";
import type { LineSplit } from "./options.js";

const NO_FOLDER = /^https?:\/\/|^[^/]*:\/$/i;

/** Sets `marksNulls` on the splits of other programs' files, if it matters to the schemas. */
export async function withNullMarks(splits: LineSplit[], { key, value }: PlanContext): Promise<LineSplit[]> {
  if (![...key.columns, ...value.columns].some(mayBeNullMark)) return splits;
  const listings = new Map<string, Promise<ReadonlySet<string>>>();
  const listedAbove = (path: string): Promise<ReadonlySet<string>> => {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (folder === "" || NO_FOLDER.test(folder)) return Promise.resolve(new Set());
    return remembered(listings, folder, async () => (await readListing(folder)) ?? listedAbove(folder));
  };
  return eachLimited(splits, async (split) => {
    const path = addressOf(split.path);
    return stemOf(path) !== path && (await listedAbove(path)).has(path) ? split : { ...split, marksNulls: true };
  });
}

/** The paths that a folder's `_SUCCESS` lists: none if another program wrote it, and undefined if there is none. */
async function readListing(folder: string): Promise<ReadonlySet<string> | undefined> {
  try {
    const bytes = await (await storageFor(folder)).read(`${folder}/${SUCCESS_FILE}`);
    return bytes && new Set(listedFilesOf(bytes)?.map(({ name }) => `${folder}/${name}`));
  } catch (error) {
    // A folder above the input may be closed to us.
    if (error instanceof MillraceError || codeOf(error) === "EACCES") return new Set();
    throw error;
  }
}
