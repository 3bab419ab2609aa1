/** Reads the records on which a job is verified. */

import { BadRecordError, MillraceError } from "../../base/index.js";
import type { PlanContext, Split } from "../../formats/index.js";
import { inputFormatOf, placeOf, testsForFormat, type WiredJob } from "../../job/index.js";
import type { SampledRecord } from "./subject.js";

/** Records are taken from this many places in an input, at most. */
const PLACES = 8;

export interface SampleRequest extends Pick<PlanContext, "params" | "exclude" | "encoding"> {
  readonly records: number;
  readonly skipsBadRecords: boolean;
}

/** Stretches of consecutive records, from splits all over the input. */
export async function sampleInput(
  job: WiredJob,
  input: string,
  paths: readonly string[],
  request: SampleRequest,
): Promise<SampledRecord[]> {
  const { params, exclude, encoding } = request;
  const { format, options, key, value } = await inputFormatOf(job, {}, "inputs", input);
  const sizes = { wantedSplits: PLACES, minSplitBytes: 2 ** 20, maxSplitBytes: 2 ** 40 };
  const where = testsForFormat(job, input, params);
  const splits = await format.plan(options, { paths, exclude, encoding, key, value, params, where, ...sizes });
  const records: SampledRecord[] = [];
  const read = async (split: Split, until: number): Promise<void> => {
    const { signal } = new AbortController();
    const source = await format.open(split, options, { encoding, key, value, params, where, signal });
    const take = (): boolean => {
      try {
        if (!source.next()) return false;
        records.push({ input, path: split.path, pair: [source.key(), source.value()] });
      } catch (error) {
        if (!(error instanceof BadRecordError)) throw error;
        const message = `Bad record ${placeOf({ path: split.path, ...source.position() })}: ${error.message}`;
        if (!request.skipsBadRecords)
          throw new MillraceError(`${message}\nTo pass over such records, give --max-bad-records N.`);
      }
      return true;
    };
    try {
      while (records.length < until && (await source.fill())) while (records.length < until && take());
    } finally {
      await source.close();
    }
  };
  for (let place = 0, places = Math.min(PLACES, splits.length); place < places; place++) {
    const until = Math.ceil((request.records * (place + 1)) / places);
    const [from, to] = [place, place + 1].map((at) => Math.floor((at * splits.length) / places));
    for (const split of splits.slice(from, to)) if (records.length < until) await read(split, until);
  }
  return records;
}
