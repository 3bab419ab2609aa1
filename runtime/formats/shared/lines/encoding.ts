import type { Iconv } from "iconv-lite";
import { UsageError } from "../../../base/index.js";

/** An encoding other than UTF-8. */
export interface Encoding {
  readonly label: string;
  readonly iconv: Iconv;
}

/** The longest first, as UTF-32's starts with UTF-16's. */
const BYTE_ORDER_MARKS = [
  ["utf-32le", "fffe0000"],
  ["utf-32be", "0000feff"],
  ["utf-8", "efbbbf"],
  ["utf-16le", "fffe"],
  ["utf-16be", "feff"],
];

/** The label that applies to a file that starts with `head`: a byte order mark overrides the declared one. */
export function labelFor(head: Buffer, declared: string | undefined): string | undefined {
  const start = head.toString("hex", 0, 4);
  return BYTE_ORDER_MARKS.find(([, mark]) => start.startsWith(mark))?.[0] ?? declared;
}

/** Undefined for UTF-8, which needs no library. */
export async function loadEncoding(label: string | undefined): Promise<Encoding | undefined> {
  if (label === undefined || /^utf-?8$/i.test(label)) return undefined;
  const { default: iconv } = await import("iconv-lite");
  if (iconv.encodingExists(label)) return { label, iconv };
  throw new UsageError(`"${label}" is not a known encoding. Use a label such as utf-8, gbk, big5 or windows-1252.`);
}

/** Whether a reader may start after any byte that looks like a line break. Wide and stateful encodings fail this. */
export function readsFromAnyLine({ label, iconv }: Encoding): boolean {
  return !/2022|utf-?7|hz/i.test(label) && iconv.encode("\n", label).length === 1;
}

export function invalidBytesMessage(encoding: Encoding | undefined): string {
  return (
    `has bytes that are not valid ${encoding?.label ?? "UTF-8"}. Declare the file's encoding ` +
    'with the encoding option or --encoding, such as "windows-1252", "gbk" or "big5"'
  );
}
