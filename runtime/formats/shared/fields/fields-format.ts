import type { InputFormat, ReadContext, Split } from "../../format.js";
import type { Heading } from "./sightings.js";

/** A format, and how it knows its columns. One that has neither `headings` nor `positional` names each record's. */
export interface FieldsFormat<Options, FormatSplit extends Split> extends InputFormat<Options, FormatSplit> {
  /** The columns of the split's file. Undefined if it does not name them. */
  headings?(split: FormatSplit, options: Options, ctx: ReadContext): Promise<readonly Heading[] | undefined>;
  /** True if cells that have no names are in the order of the schema's fields. */
  readonly positional?: boolean;
  /** True if it needs the whole schema to find some of its fields. Its cursors then have `skip`. */
  readonly skipsCells?: boolean;
  /** True if a source tells `ctx.sightings` of its records' names. */
  readonly reportsNames?: boolean;
}
