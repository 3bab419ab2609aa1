import { BadRecordError, UsageError } from "../../errors.js";
import { explainLine } from "../jsonl/explain.js";
import { parsePlain } from "../plain/index.js";
import { Observed } from "./observed.js";
import { literalOf } from "./source-text.js";

/** Broken lines are passed over, unless the first is one. */
export function draftJsonlInput(path: string, lines: readonly string[]): string {
  const observed = new Observed();
  for (const [index, line] of lines.entries()) {
    try {
      observed.add(parsePlain(line));
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      if (index === 0) throw refusal(path, line);
    }
  }
  if (lines.length === 1 && /^\s*\[\s*\{/.test(lines[0])) throw refusal(path, lines[0]);
  return `from.jsonl(${literalOf([["value", observed.source()]])})`;
}

function refusal(path: string, line: string): UsageError {
  return new UsageError(`${path}, first line: ${explainLine(line, { shape: "object", columns: [] }).message}`);
}
