/** The counters that Millrace keeps itself, which no job may declare. */
export const BUILT_IN_COUNTER =
  /^((MAP|COMBINE|REDUCE)_(INPUT|OUTPUT|SHUFFLE)_\w+|(BAD|SPILLED|NAMED_FILE)_RECORDS|BYTES_(READ|WRITTEN)|(SHUFFLED|DATA_LOCAL)_MAPS|CSV_FORMULAS_ESCAPED|outputs\..*|__proto__)$/;
