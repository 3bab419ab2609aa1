/** How files that are often taken for text begin, as latin1. */
const SIGNATURES: readonly (readonly [start: string, advice: string])[] = [
  ["PK\x03\x04", "The file is a workbook or a zip archive. Save the sheet as CSV, or unpack it"],
  ["PAR1\x15", "The file is Parquet. Read it with from.parquet"],
  ["SEQ\x06", "The file is a SequenceFile. Read it with from.sequenceFile"],
  ["\x1f\x8b", "The file is compressed with gzip. End its name with .gz"],
];

/** For an error about a file that is no text at all, where advice about encodings would mislead. */
export function adviceOnOtherFormat(head: string): string | undefined {
  return SIGNATURES.find(([start]) => head.startsWith(start))?.[1];
}
