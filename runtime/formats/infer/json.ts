import { UNKNOWN_NODE } from "../../../dsl/combine-nodes.js";
import { UsageError } from "../../base/index.js";
import { parsePlain } from "../../codec/index.js";
import type { Source } from "../format.js";
import * as json from "../json/index.js";
import * as jsonl from "../jsonl/index.js";
import type { Draft } from "./draft.js";
import { Observed } from "./observed.js";
import { cellsOf, readSample, type Sample } from "./sample.js";

const FORMATS = { json, jsonl };
const JSON_NAME = /\.(?:nd|geo)?jsonl?\b[^/]*$/i;
/** An object or an array, and not a log's `[2026-03-01 10:00]`. */
const JSON_START = /^\s*(?:\{|\[\s*(?:["{[]|-?[\d.]+\s*[,\]]))/;
/** A first line that closes as it opened, and for an array, a second line too. */
const WHOLE_LINES = /^\s*(?:\{.*\}\s*(?:\n|$)|\[.*\]\s*\n\s*\S)/;

/** Undefined for a file that is no JSON, and is not named as if it were. */
export async function draftJson(sample: Sample, head: string): Promise<Draft | undefined> {
  const isNamed = JSON_NAME.test(sample.first.path);
  if (!isNamed && !JSON_START.test(head)) return undefined;
  const isLines = WHOLE_LINES.test(head) || !/^\s*[[{]/.test(head);
  let best = await attempt(sample, isLines ? "jsonl" : "json");
  if (!best.found.isClean()) {
    const other = await attempt(sample, isLines ? "json" : "jsonl", true);
    if (other.found.isClean()) best = other;
  }
  const { format, observed, found } = best;
  if (found.records === 0 && !isNamed) return undefined;
  found.requireReadable();
  if (found.records === 0) {
    const reason = found.firstBad ? ` ${found.firstBad.place}: ${found.firstBad.problem}.` : "";
    throw new UsageError(`${sample.path} has no records from which to draft a schema.${reason}`);
  }
  return { format, options: { encoding: sample.encoding }, value: observed.node(), assumptions: found.assumptions() };
}

async function attempt(sample: Sample, format: keyof typeof FORMATS, stopsAtBadRecord = false) {
  const observed = new Observed(sample.decimals);
  // The text is parsed here, so that a long integer keeps its digits.
  const visit = (source: Source): void => observed.add(parsePlain(source.raw().replace(/^\ufeff/, "")));
  const reading = { options: { encoding: sample.encoding }, value: cellsOf(UNKNOWN_NODE), visit, stopsAtBadRecord };
  return { format, observed, found: await readSample(sample, { ...reading, format: FORMATS[format].input }) };
}
