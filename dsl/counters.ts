/** The counters that Millrace keeps itself, which no job may declare. */
export const BUILT_IN_COUNTER =
  /^((MAP|COMBINE|REDUCE)_(INPUT|OUTPUT|SHUFFLE)_\w+|(BAD|SPILLED|NAMED_FILE)_RECORDS|BYTES_(READ|WRITTEN)|(SHUFFLED|DATA_LOCAL)_MAPS|CSV_FORMULAS_ESCAPED|FIELD_SEEN .*|outputs\..*|__proto__)$/;

/** Starts a counter of the tasks that saw an optional field. A `SeenField` as JSON follows it. Only notes show it. */
export const FIELD_SEEN = "FIELD_SEEN ";

/** `likely` is a name in the input that is close to the field's. */
export type SeenField = readonly [input: string, path: string, likely?: string];
