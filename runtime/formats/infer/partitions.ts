import { partitionsOf } from "../../base/index.js";
import { describeValue, matchNames } from "../../codec/index.js";
import { namesOf } from "../shared/fields/sightings.js";
import type { Spelling } from "../shared/text-cells/spelling.js";
import type { Draft } from "./draft.js";
import type { Sample } from "./sample.js";
import { draftColumns, TextColumn } from "./text-column.js";

/** Adds a field for each name in folders such as `day=2027-01-02`, unless the records have it already. */
export function withPartitionFields(draft: Draft, { files }: Sample): Draft {
  const { value, options } = draft;
  if (value?.kind !== "object") return draft;
  const partitions = files.map(({ path }) => partitionsOf(path));
  const names = [...new Set(partitions.flatMap((texts) => [...texts.keys()]))];
  const { places } = matchNames(names, namesOf(value.fields));
  const columns = names.filter((_, index) => places[index] < 0).map((name) => new TextColumn(name));
  if (columns.length === 0) return draft;
  for (const texts of partitions) for (const column of columns) column.add(texts.get(column.name) || null);
  const decimal = columns.every((column) => column.hasOnlyPoints()) ? "." : undefined;
  const { fields, assumptions } = draftColumns(columns, { decimal, dateOrder: (options as Spelling).dateOrder });
  const origin = `The names of folders supply ${columns.map(({ name }) => describeValue(name)).join(", ")}.`;
  const extended = { ...value, fields: [...value.fields, ...fields] };
  return { ...draft, value: extended, assumptions: [...draft.assumptions, origin, ...assumptions] };
}
