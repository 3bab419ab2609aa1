/**
 * Hive, MySQL and PostgreSQL write null as `\N`. Millrace never does, so in its own outputs that is text, with or
 * without quotes. They are known by the `_SUCCESS` that lists them.
 */
import { eachLimited } from "../../../base/index.js";
import type { PlanContext } from "../../format.js";
import { listingFinder } from "../files/listings.js";
import { mayBeNullMark } from "../text-cells/from-text.js";
import type { LineSplit } from "./options.js";

/** Sets `marksNulls` on the splits of other programs' files, if it matters to the schemas. */
export async function withNullMarks(splits: LineSplit[], { key, value }: PlanContext): Promise<LineSplit[]> {
  if (![...key.columns, ...value.columns].some(mayBeNullMark)) return splits;
  const findListed = listingFinder();
  return eachLimited(splits, async (split) =>
    (await findListed(split.path)) ? split : { ...split, marksNulls: true },
  );
}
