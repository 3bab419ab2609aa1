import type { Input } from "../../dsl/ports.js";
import { UsageError } from "../base/index.js";
import { bindInput, builtInFormat, customInput } from "../job/index.js";
import { absolute } from "../plan/index.js";
import { loadDecoders } from "../project/index.js";
import { rowBlocks, rowReader } from "./rows.js";
import type { InputRow, Paths, RowReader } from "./run-types.js";

export interface ReadOptions {
  /** Globs of files to skip. */
  readonly exclude?: Paths;
  /** The encoding of text, in place of the declared one. */
  readonly encoding?: string;
  /** For the `:name`s of a query, or for a custom format. */
  readonly params?: Readonly<Record<string, unknown>>;
  /** Makes the loop throw the signal's reason. */
  readonly signal?: AbortSignal;
}

/**
 * Reads the records of any input in this process, in order. `input` is made by `from.*`, or is a job's own.
 * A bad record ends the loop with a `MillraceError` that says where it is.
 */
export function read<Port extends Input>(
  input: Port,
  paths: Paths,
  options: ReadOptions = {},
): RowReader<InputRow<Port>> {
  if (input?.direction !== "input")
    throw new UsageError("read() takes an input, such as from.csv({ value }) or a job's own job.input.");
  const locations = [paths].flat();
  const isCustom = typeof input.format === "object";
  if (locations.some((path) => !path || typeof path !== "string") || (locations.length === 0 && !isCustom))
    throw new UsageError("read() needs a path, or an array of paths, after the input.");
  const reading = { ...options, paths: locations.map(absolute), exclude: [options.exclude ?? []].flat() };
  return rowReader(async () => {
    const decoders = await (await loadDecoders()).decodersOf(input);
    const format = isCustom ? customInput(input) : (await builtInFormat(input.format as string)).input;
    const bound = bindInput(input, { format, ...decoders });
    const isPosition = input.traits?.keyIsPosition && !input.declared.key;
    return rowBlocks(bound, { ...reading, isKeyed: !isPosition && bound.key.tree.root.kind !== "null" });
  });
}
