/** UTF-8 that also holds lone surrogates, as three bytes each, so that every JavaScript string comes back as it was. */

/** From this many characters, a native call beats a loop. */
const NATIVE_LENGTH = 64;
const SURROGATE_LEAD = 0xed;

/** `bytes` must have room for three bytes a character. Returns where the text ends. */
export function encodeWtf8(text: string, bytes: Buffer, start: number): number {
  if (text.length >= NATIVE_LENGTH && text.isWellFormed()) return start + bytes.write(text, start);
  let at = start;
  for (let index = 0; index < text.length; index++) {
    let code = text.charCodeAt(index);
    if (code < 0x80) {
      bytes[at++] = code;
      continue;
    }
    if (code >> 11 === 0x1b) code = text.codePointAt(index) as number;
    if (code < 0x800) bytes[at++] = 0xc0 | (code >> 6);
    else {
      if (code < 0x10000) bytes[at++] = 0xe0 | (code >> 12);
      else {
        bytes[at++] = 0xf0 | (code >> 18);
        bytes[at++] = 0x80 | ((code >> 12) & 0x3f);
        index++;
      }
      bytes[at++] = 0x80 | ((code >> 6) & 0x3f);
    }
    bytes[at++] = 0x80 | (code & 0x3f);
  }
  return at;
}

export function decodeWtf8(bytes: Buffer, start: number, end: number): string {
  const whole = bytes.toString("utf8", start, end);
  if (!whole.includes("\ufffd")) return whole;
  let text = "";
  let from = start;
  for (let at = start; at < end; at++) {
    if (bytes[at] !== SURROGATE_LEAD || bytes[at + 1] < 0xa0) continue;
    text += bytes.toString("utf8", from, at);
    text += String.fromCharCode(0xd000 | ((bytes[at + 1] & 0x3f) << 6) | (bytes[at + 2] & 0x3f));
    from = at + 3;
  }
  return text + bytes.toString("utf8", from, end);
}
