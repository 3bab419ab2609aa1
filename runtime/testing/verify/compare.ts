/** Compares two runs' outputs, or counters, as bags of pairs. Which part a pair is in, and float rounding, make no difference. */

import { BUILT_IN_COUNTER } from "../../../dsl/counters.js";
import { MAIN_OUTPUT } from "../../../dsl/job.js";
import { showValue, stemOf } from "../../base/index.js";
import { canonical } from "../../codec/index.js";
import type { TestResult } from "../types.js";

/** Numbers inside strings count too. A longer run of digits is an id, which a double could not compare. */
const NUMBER = /(?<!\d)-?\d{1,15}(?!\d)(?:\.\d+)?(?:e[-+]\d+)?/g;
const TOLERANCE = { relative: 1e-10, float32: 1e-5, absolute: 1e-9 };
const MAX_SHOWN = 5;
/** A line with no partner costs a look at every other. After this many, the runs plainly differ. */
const MAX_MISSES = 100;

/** The shortest few pairs that only one side has, as text. */
export interface Difference {
  readonly expected: readonly string[];
  readonly found: readonly string[];
}

interface Line {
  /** Empty for the main output. */
  readonly place: string;
  readonly pair: readonly [unknown, unknown];
  readonly text: string;
}

export function compareOutputs(expected: TestResult, found: TestResult): Difference | undefined {
  return compare(linesOf(expected), linesOf(found));
}

/** The job's own. Millrace's count such things as tasks and spills, which are meant to vary. */
export function compareCounters(expected: TestResult, found: TestResult): Difference | undefined {
  return compare(countsOf(expected), countsOf(found));
}

export function showPair([key, value]: readonly [unknown, unknown]): string {
  return `${showValue(key)} -> ${showValue(value)}`;
}

function linesOf({ output, files, outputs }: TestResult): Line[] {
  const named = Object.entries(files).map(([file, pairs]) => [stemOf(file), pairs] as const);
  const places = [["", output], ...named.filter(([file]) => file !== "part"), ...Object.entries(outputs)] as const;
  return places.flatMap(([place, pairs]) =>
    (pairs as [unknown, unknown][]).map((pair) => ({
      place,
      pair,
      text: `${place || MAIN_OUTPUT} ${canonical(pair)}`,
    })),
  );
}

function countsOf({ counters }: TestResult): Line[] {
  const own = Object.entries(counters).filter(([name]) => !BUILT_IN_COUNTER.test(name));
  return own.map((pair) => ({ place: "counter", pair, text: canonical(pair) }));
}

function compare(expected: readonly Line[], found: readonly Line[]): Difference | undefined {
  const [missing, extra] = withoutRounded(without(expected, found), without(found, expected));
  if (missing.length + extra.length === 0) return undefined;
  const shown = (lines: Line[]): string[] =>
    lines
      .sort((a, b) => a.text.length - b.text.length)
      .slice(0, MAX_SHOWN)
      .map(({ place, pair }) => `${place && `${place}: `}${showPair(pair)}`);
  return { expected: shown(missing), found: shown(extra) };
}

function without(lines: readonly Line[], others: readonly Line[]): Line[] {
  const counts = new Map<string, number>();
  for (const { text } of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return lines.filter(({ text }) => {
    const count = counts.get(text) ?? 0;
    counts.set(text, count - 1);
    return count <= 0;
  });
}

/** Pairs off the lines that differ only by rounding. Sorted alike, a line's partner is usually the first one tried. */
function withoutRounded(expected: readonly Line[], found: readonly Line[]): [Line[], Line[]] {
  const parsed = (lines: readonly Line[]) =>
    lines
      .map((line) => ({
        line,
        shape: line.text.replace(NUMBER, "#"),
        numbers: line.text.match(NUMBER)?.map(Number) ?? [],
      }))
      .sort((a, b) => (a.line.text < b.line.text ? -1 : 1));
  const candidates = new Map<string, Set<ReturnType<typeof parsed>[number]>>();
  for (const one of parsed(found)) candidates.set(one.shape, (candidates.get(one.shape) ?? new Set()).add(one));
  let misses = 0;
  const missing = parsed(expected).filter(({ shape, numbers }) => {
    if (misses === MAX_MISSES) return true;
    for (const other of candidates.get(shape) ?? []) {
      if (numbers.every((number, at) => isClose(number, other.numbers[at])))
        return !candidates.get(shape)?.delete(other);
    }
    misses++;
    return true;
  });
  return [
    missing.map(({ line }) => line),
    [...candidates.values()].flatMap((left) => [...left].map(({ line }) => line)),
  ];
}

function isClose(a: number, b: number): boolean {
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b)) return a === b;
  const relative = Math.fround(a) === a && Math.fround(b) === b ? TOLERANCE.float32 : TOLERANCE.relative;
  return Math.abs(a - b) <= TOLERANCE.absolute + relative * Math.max(Math.abs(a), Math.abs(b));
}
