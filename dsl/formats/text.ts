import * as z from "zod";
import {
  declareInput,
  declareOutput,
  type FileOutputOptions,
  type Input,
  type Output,
  type Schemas,
  type TextFileInputOptions,
} from "../ports.js";

export interface LineInputOptions extends TextFileInputOptions {
  /** What ends a record. By default LF, CRLF and CR all do. */
  readonly delimiter?: string;
  /** A longer line, not counting its terminator, is a bad record. 64 MiB by default. */
  readonly maxLineBytes?: number;
  /** Gives each task this many lines, whatever their size. */
  readonly linesPerTask?: number;
}

/** Settles the spellings that are otherwise refused as ambiguous. */
export interface SpellingOptions {
  /** The decimal mark. The other of the two may then separate thousands. */
  readonly decimal?: "." | ",";
  /** Whether the day or the month comes first in a date such as 03/04/2026. */
  readonly dateOrder?: "dmy" | "mdy";
}

export interface TextInputOptions extends LineInputOptions, SpellingOptions {}

/** Lines. The key is a line's byte offset in its file. */
export function fromText<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & TextInputOptions = {},
): Input<NoInfer<Key>, NoInfer<Value>, TextInputOptions> {
  return declareInput<Key, Value, TextInputOptions>("text", declared, { key: z.int(), value: z.string() });
}

export interface TextOutputOptions extends FileOutputOptions {
  /** Goes between fields. A tab by default. */
  readonly separator?: string;
  /** Writes as Hadoop does, with Java's spelling of numbers, even what could not be read back. */
  readonly raw?: boolean;
}

/** A line for each record: the key's fields and then the value's. */
export function toText<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & TextOutputOptions = {},
): Output<NoInfer<Key>, NoInfer<Value>, TextOutputOptions> {
  return declareOutput<Key, Value, TextOutputOptions>("text", declared, { key: z.null(), value: z.string() });
}
