/** The usual spellings of a UTC date, by arithmetic: several times as fast as `new Date(text)` and `toISOString`. */

const ZERO = 0x30;
const HYPHEN = 0x2d;
const DAY_BYTES = new Uint8Array(10);
const DAY_MS = 86_400_000;
const ERA_DAYS = 146_097;
/** The days from 1 March of the year 0 to 1970. Years start in March here, so that a leap day comes last. */
const EPOCH_DAYS = 719_468;
const MONTH_DAYS = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const UTC_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|\+00)?)?$/;
const [COLON, POINT, LETTER_T, LETTER_Z] = Buffer.from(":.TZ");

export const ISO_DATE_BYTES = "0000-00-00T00:00:00.000Z".length;

/** Undefined for any other spelling, a leap day, or a part out of range: the caller's general parser decides those. */
export function parseUtcDate(text: string): Date | undefined {
  if (!UTC_DATE.test(text)) return undefined;
  const month = pairAt(text, 5);
  const day = pairAt(text, 8);
  if (month > 12 || day === 0 || day > MONTH_DAYS[month]) return undefined;
  const midnight = daysSince1970(100 * pairAt(text, 0) + pairAt(text, 2), month, day) * DAY_MS;
  if (text.length === 10) return new Date(midnight);
  const hour = pairAt(text, 11);
  const minute = pairAt(text, 14);
  const second = pairAt(text, 17);
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  let milliseconds = 1000 * (3600 * hour + 60 * minute + second);
  if (text.length > 20 && text[19] === ".") {
    for (let at = 20, scale = 100; at < text.length && scale >= 1; at++, scale /= 10) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit < 0 || digit > 9) break;
      milliseconds += digit * scale;
    }
  }
  return new Date(midnight + milliseconds);
}

/** Writes the `ISO_DATE_BYTES` of `toISOString`. False, with nothing written, outside the years 1 to 9999. */
export function writeIsoDate(date: Date, bytes: Uint8Array, at: number): boolean {
  const time = date.getTime();
  const days = Math.floor(time / DAY_MS);
  if (!(days >= FIRST_DAY && days <= LAST_DAY)) return false;
  const milliseconds = (time - days * DAY_MS) | 0;
  const seconds = (milliseconds / 1000) | 0;

  bytes[at + 4] = bytes[at + 7] = HYPHEN;
  bytes[at + 10] = LETTER_T;
  bytes[at + 13] = bytes[at + 16] = COLON;
  bytes[at + 19] = POINT;
  bytes[at + 23] = LETTER_Z;
  writeDay(days, bytes, at);
  writePair((seconds / 3600) | 0, bytes, at + 11);
  writePair(((seconds / 60) | 0) % 60, bytes, at + 14);
  writePair(seconds % 60, bytes, at + 17);
  writePair(((milliseconds % 1000) / 10) | 0, bytes, at + 20);
  bytes[at + 22] = ZERO + (milliseconds % 10);
  return true;
}

/** Whether a text such as `2026-01-31` is a day of the calendar, in the years 0 to 9999. */
export function isDay(text: string): boolean {
  if (text.length !== 10 || text.charCodeAt(4) !== HYPHEN || text.charCodeAt(7) !== HYPHEN) return false;
  const century = checkedPairAt(text, 0);
  const year = checkedPairAt(text, 2);
  const month = checkedPairAt(text, 5);
  const day = checkedPairAt(text, 8);
  if ((century | year | month) < 0 || month > 12 || day < 1) return false;
  return day <= MONTH_DAYS[month] || (month === 2 && day === 29 && (year === 0 ? century : year) % 4 === 0);
}

/** The days since 1970 of a text that `isDay`. */
export function daysOf(day: string): number {
  return daysSince1970(100 * pairAt(day, 0) + pairAt(day, 2), pairAt(day, 5), pairAt(day, 8));
}

/** The reverse of `daysOf`. Undefined outside the years 1 to 9999. */
export function dayText(days: number): string | undefined {
  if (!(days >= FIRST_DAY && days <= LAST_DAY)) return undefined;
  const text = DAY_BYTES;
  writeDay(days, text, 0);
  return String.fromCharCode(text[0], text[1], text[2], text[3], HYPHEN, text[5], text[6], HYPHEN, text[8], text[9]);
}

/** Writes the digits, and leaves the places of the hyphens. */
function writeDay(days: number, bytes: Uint8Array, at: number): void {
  const era = ((days + EPOCH_DAYS) / ERA_DAYS) | 0;
  const eraDay = (days + EPOCH_DAYS - era * ERA_DAYS) | 0;
  const eraYear = ((eraDay - ((eraDay / 1460) | 0) + ((eraDay / 36_524) | 0) - ((eraDay / 146_096) | 0)) / 365) | 0;
  const yearDay = eraDay - daysBefore(eraYear);
  const sinceMarch = ((5 * yearDay + 2) / 153) | 0;
  const year = 400 * era + eraYear + (sinceMarch < 10 ? 0 : 1);
  writePair((year / 100) | 0, bytes, at);
  writePair(year % 100, bytes, at + 2);
  writePair(sinceMarch < 10 ? sinceMarch + 3 : sinceMarch - 9, bytes, at + 5);
  writePair(yearDay - daysFromMarch(sinceMarch) + 1, bytes, at + 8);
}

const FIRST_DAY = daysSince1970(1, 1, 1);
const LAST_DAY = daysSince1970(9999, 12, 31);

function daysSince1970(year: number, month: number, day: number): number {
  // One era is added and taken off again, so that January of the year 0 is not negative.
  const years = 400 + (month > 2 ? year : year - 1);
  const days = daysBefore(years) + ((years / 400) | 0) + daysFromMarch(month > 2 ? month - 3 : month + 9) + day - 1;
  return days - ERA_DAYS - EPOCH_DAYS;
}

/** Leaves out the leap day of every 400th year. */
function daysBefore(years: number): number {
  return 365 * years + (years >> 2) - ((years / 100) | 0);
}

function daysFromMarch(months: number): number {
  return ((153 * months + 2) / 5) | 0;
}

function pairAt(text: string, at: number): number {
  return 10 * (text.charCodeAt(at) - ZERO) + text.charCodeAt(at + 1) - ZERO;
}

/** -1 unless both are digits. */
function checkedPairAt(text: string, at: number): number {
  const tens = text.charCodeAt(at) - ZERO;
  const ones = text.charCodeAt(at + 1) - ZERO;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? 10 * tens + ones : -1;
}

function writePair(value: number, bytes: Uint8Array, at: number): void {
  bytes[at] = ZERO + ((value / 10) | 0);
  bytes[at + 1] = ZERO + (value % 10);
}
