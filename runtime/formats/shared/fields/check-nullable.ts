/** At submit, looks through an input until each `.nullable()` field has shown that it is there. */
import { mayBeLeftOut } from "../../../../dsl/schema-node.js";
import { BadRecordError, eachLimited } from "../../../base/index.js";
import type { PlanContext, ReadContext, Source, Split } from "../../format.js";
import type { FieldsFormat } from "./fields-format.js";
import { folderFieldsOf, withoutFolderFields } from "./partitions.js";
import { missingColumnError, namesOf, Sightings } from "./sightings.js";

/** An input with more bad records than this, and than good ones, is left for its tasks to refuse. */
const MAX_BAD_RECORDS = 1000;

export async function checkNullableFields<Options, FormatSplit extends Split>(
  format: FieldsFormat<Options, FormatSplit>,
  splits: readonly FormatSplit[],
  options: Options,
  plan: PlanContext,
): Promise<void> {
  const sightings = Sightings.of(
    [plan.key.tree, plan.value.tree],
    (node) => node.kind === "maybe" && !mayBeLeftOut(node),
  );
  if (sightings === undefined) return;
  const files = [...new Map(splits.map((split) => [split.path, split])).values()];
  for (const { path } of files) sightings.supply(namesOf([...folderFieldsOf(plan, path).keys()]));
  const ctx = contextToLookWith(plan, sightings);
  const records = { good: 0, bad: 0 };
  const isHopeless = (): boolean => records.bad > Math.max(MAX_BAD_RECORDS, records.good);
  const search = async (among: readonly FormatSplit[], look: (split: FormatSplit) => Promise<void>): Promise<void> => {
    const unlessDone = async (split: FormatSplit): Promise<void> => {
      if (!sightings.satisfied && !isHopeless()) await look(split);
    };
    // A column that is in only some files is most often in the oldest or the newest.
    for (const split of new Set([...among.slice(0, 1), ...among.slice(-1)])) await unlessDone(split);
    await eachLimited(among.slice(1, -1), unlessDone);
  };

  if (format.headings) {
    await search(files, async (file) => {
      const headings = await format.headings?.(file, options, withoutFolderFields(ctx, file.path));
      if (headings) sightings.see(headings);
    });
  } else if (format.reportsNames) {
    for (const blocks of [1, Number.POSITIVE_INFINITY]) {
      await search(splits, async (split) => {
        const source = await format.open(split, options, ctx);
        try {
          for (let left = blocks; left > 0 && (await source.fill()) && !sightings.satisfied && !isHopeless(); left--) {
            passBlock(source, records);
          }
        } finally {
          await source.close();
        }
      });
    }
  }
  const unseen = sightings.report().find(({ seen }) => !seen);
  if (unseen && !isHopeless())
    throw missingColumnError(unseen, `${files[0].path}${files.length > 1 ? " or any other file of the input" : ""}`);
}

/** Nothing is decoded, so none of the job's code runs. */
export function contextToLookWith({ key, value, encoding, params }: PlanContext, sightings?: Sightings): ReadContext {
  const read = (): null => null;
  const { signal } = new AbortController();
  return { key: { ...key, read }, value: { ...value, read }, encoding, params, signal, sightings };
}

function passBlock(source: Source, records: { good: number; bad: number }): void {
  for (let more = true; more; ) {
    try {
      more = source.next();
      records.good++;
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      records.bad++;
    }
  }
}
