/** Finds what the `_SUCCESS` above a file says of it. */
import { codeOf, listedFilesOf, MillraceError, remembered, SUCCESS_FILE, stemOf } from "../../../base/index.js";
import { storageFor } from "../../../storage/index.js";
import { addressOf } from "./env-path.js";

const NO_FOLDER = /^https?:\/\/|^[^/]*:\/$/i;

export interface Listed {
  readonly name: string;
  readonly records?: number;
  /** The named output that it belongs to. */
  readonly output?: string;
  readonly isPartitioned?: true;
}

type Listing = ReadonlyMap<string, Listed>;

/** Its answer is undefined for a file that no run of Millrace wrote. It reads each `_SUCCESS` once. */
export function listingFinder(): (path: string) => Promise<Listed | undefined> {
  const listings = new Map<string, Promise<Listing>>();
  const listedAbove = (path: string): Promise<Listing> => {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (folder === "" || NO_FOLDER.test(folder)) return Promise.resolve(new Map());
    return remembered(listings, folder, async () => (await readListing(folder)) ?? listedAbove(folder));
  };
  return async (label) => {
    const path = addressOf(label);
    return stemOf(path) === path ? undefined : (await listedAbove(path)).get(path);
  };
}

/** The files that a folder's `_SUCCESS` lists: none if another program wrote it, and undefined if there is none. */
async function readListing(folder: string): Promise<Listing | undefined> {
  try {
    const bytes = await (await storageFor(folder)).read(`${folder}/${SUCCESS_FILE}`);
    return bytes && new Map(listedFilesOf(bytes)?.map((file) => [`${folder}/${file.name}`, file]));
  } catch (error) {
    // A folder above the input may be closed to us.
    if (error instanceof MillraceError || codeOf(error) === "EACCES") return new Map();
    throw error;
  }
}
