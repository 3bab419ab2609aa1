/** The format of a pipeline's edges. It stands in for a declared format, and so ignores that format's options. */

import type { InputFormat, OutputFormat } from "../format.js";
import { type FileSplit, openStored, planFileSplits } from "../shared/files/index.js";
import { FrameReader } from "./frames.js";
import { headerOf } from "./layout.js";
import { IntermediateSource } from "./source.js";
import { IntermediateWriter } from "./writer.js";

export const input: InputFormat<object, FileSplit> = {
  packs: () => true,
  plan: (_options, ctx) => planFileSplits(ctx, { ignoreExtension: true }),
  async open(split, _options, ctx) {
    const file = await openStored(split);
    try {
      const frames = new FrameReader(file, split);
      return new IntermediateSource(file, split, frames, ctx, await frames.start());
    } catch (error) {
      await file.close();
      throw error;
    }
  },
};

export const output: OutputFormat = {
  async prepare(_options, ctx) {
    const header = headerOf(ctx);
    return { open: (out) => new IntermediateWriter(out, ctx, header) };
  },
};
