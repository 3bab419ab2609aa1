/** Dates as people and spreadsheets write them. One that names no zone is in UTC. */
import { asDate } from "../../../codec/index.js";
import { Ambiguity, type DateOrder, type Spelling } from "./spelling.js";

const LONGEST_DATE = 80;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)?(?: ?([ap])\.?m\.?)? ?(?:z|utc|gmt)?([+-]\d\d(?::?\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?)(\d\d?)(?:[-/.月] ?)(\d\d?)[.日]?$/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})$/;
const MAY_SHOW_ORDER = /^\D*\d\d?[-/.] ?\d\d?[-/.] ?\d{4}/;
const DATE_ORDERS: readonly DateOrder[] = ["dmy", "mdy"];
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,})\.?,?[-/ ]?(\d{4})$/;
const NAME_THEN_DAY = /^([a-z]{3,})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4})$/;
const SHORT_YEAR = /^\d\d?[-/. ](?:\d\d?|[a-z]{3,})[-/. ]\d\d$/;
const SERIAL = /^\d{5}(?:\.\d+)?$/;
/** As programs write them, and how to put each in the usual order: compact ISO 8601, a web server's log, `date`, `Date`. */
const REWRITES: readonly (readonly [spelling: RegExp, usual: string])[] = [
  [/^(\d{8})t(\d\d)(\d\d)(\d\d)/, "$1t$2:$3:$4"],
  [/^(\d\d\/[a-z]{3}\/\d{4}):/, "$1 "],
  [/^([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: utc| gmt| [+-]\d{4})?) (\d{4})$/, "$1 $3 $2"],
  [/(gmt[+-]\d{4}) \([^()]*\)$/, "$1"],
];

type Day = readonly [year: string, month: string, day: string];

export function parseDate(text: string, spelling: Spelling): Date | Ambiguity | undefined {
  return asDate(text) ?? (text.length <= LONGEST_DATE ? parseLooseDate(text, spelling) : undefined);
}

/** The order of day and month that `text` shows beyond doubt, if it is a date that shows one. */
export function provenDateOrder(text: string): DateOrder | undefined {
  if (!MAY_SHOW_ORDER.test(text)) return undefined;
  const [order, other] = DATE_ORDERS.filter((dateOrder) => parseDate(text, { dateOrder }) instanceof Date);
  return other === undefined ? order : undefined;
}

function parseLooseDate(text: string, spelling: Spelling): Date | Ambiguity | undefined {
  let tidy = text.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  for (const [other, usual] of REWRITES) tidy = tidy.replace(other, usual);
  const time = TIME.exec(tidy);
  const day = parseDay(tidy.slice(0, time?.index), spelling);
  if (day === undefined || day instanceof Ambiguity) return day;
  return asDate(day.map(twoDigits).join("-") + (time === null ? "" : `T${isoTime(time)}`));
}

function parseDay(text: string, { dateOrder }: Spelling): Day | Ambiguity | undefined {
  let match = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (match) return [match[1], match[2], match[3]];
  match = DAY_THEN_NAME.exec(text);
  if (match) return [match[3], monthNumber(match[2]), match[1]];
  match = NAME_THEN_DAY.exec(text);
  if (match) return [match[3], monthNumber(match[1]), match[2]];
  if (SHORT_YEAR.test(text)) return new Ambiguity("Write its year with four digits");
  if (SERIAL.test(text)) return new Ambiguity("If it is a spreadsheet's count of days, format its column as dates");
  match = YEAR_LAST.exec(text);
  if (match === null) return undefined;
  const [, first, second, year] = match;
  const order = dateOrder ?? orderOf(Number(first), Number(second));
  if (order === undefined) {
    return new Ambiguity('Declare dateOrder: "dmy" if the day comes first, or dateOrder: "mdy" if the month does');
  }
  return order === "dmy" ? [year, second, first] : [year, first, second];
}

function orderOf(first: number, second: number): DateOrder | undefined {
  if (first > MONTHS.length || first === second) return "dmy";
  return second > MONTHS.length ? "mdy" : undefined;
}

/** "0", which no date has, for an unknown name. */
function monthNumber(name: string): string {
  return String(MONTHS.findIndex((month) => month.startsWith(name)) + 1);
}

function isoTime([, hour, minute, second = "00", fraction = "", half, zone = "Z"]: RegExpExecArray): string {
  const hours = half === undefined || Number(hour) > 12 ? hour : (Number(hour) % 12) + (half === "p" ? 12 : 0);
  return `${twoDigits(String(hours))}:${minute}:${second}${fraction.replace(",", ".")}${zone}`;
}

function twoDigits(digits: string): string {
  return digits.padStart(2, "0");
}
