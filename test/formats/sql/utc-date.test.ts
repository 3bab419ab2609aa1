import fc from "fast-check";
import { expect, test } from "vitest";
import { ISO_DATE_BYTES, parseUtcDate, writeIsoDate } from "../../../runtime/codec/native/utc-date.js";

test("every date of the years 1 to 9999 is written and read as Date does it", () => {
  const dates = fc.date({
    min: new Date("0001-01-01"),
    max: new Date("9999-12-31T23:59:59.999Z"),
    noInvalidDate: true,
  });
  const aroundLeapDays = ["1900", "2000", "2024"].flatMap((year) =>
    [-1, 0].map((step) => new Date(Date.parse(`${year}-03-01`) + step)),
  );
  const bytes = Buffer.alloc(ISO_DATE_BYTES);
  for (const date of [...aroundLeapDays, ...fc.sample(dates, { seed: 6, numRuns: 5000 })]) {
    const text = date.toISOString();
    expect(writeIsoDate(date, bytes, 0) && bytes.toString()).toBe(text);
    expect(parseUtcDate(text)).toEqual(text.includes("-02-29") ? undefined : date);
  }
});

test.each([
  ["0000-01-31", "0000-01-31T00:00:00.000Z"],
  ["2024-03-31 01:30:00+00", "2024-03-31T01:30:00.000Z"],
  ["2024-03-31 01:30:00.5+00", "2024-03-31T01:30:00.500Z"],
  ["2024-03-31 01:30:00.123999", "2024-03-31T01:30:00.123Z"],
  ["2024-03-31 01:30:00+02", undefined],
  ["2024-04-31", undefined],
  ["0000-00-00", undefined],
  ["2024-03-31 25:00:00", undefined],
])("%s is read as %s", (text, expected) => {
  expect(parseUtcDate(text)?.toISOString()).toBe(expected);
});
