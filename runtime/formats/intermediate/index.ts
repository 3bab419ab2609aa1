/** The format of a pipeline's edges. It stands in for a declared format, and so ignores its options. Its paths are files. */

import { closingOnError, eachLimited, isLocal, MillraceError } from "../../base/index.js";
import { storageFor } from "../../storage/index.js";
import type { InputFormat, OutputFormat } from "../format.js";
import { type FileSplit, openStored } from "../shared/files/index.js";
import { splitFiles } from "../shared/files/splits.js";
import { FrameReader } from "./frames.js";
import { headerOf } from "./layout.js";
import { IntermediateSource } from "./source.js";
import { IntermediateWriter } from "./writer.js";

export const input: InputFormat<object, FileSplit> = {
  packs: () => true,
  async plan(_options, ctx) {
    const files = await eachLimited(ctx.paths, async (path) => {
      const info = await (await storageFor(path)).stat(path);
      // A dataset never changes, but its ctime does when the cache links it.
      if (info) return isLocal(path) ? { ...info, version: String(info.size) } : info;
      throw new MillraceError(
        `${path}, which an earlier step wrote, is missing. Run the pipeline again from its start.`,
      );
    });
    return (await splitFiles(files, ctx)).flat();
  },
  async open(split, _options, ctx) {
    const file = await openStored(split);
    return closingOnError(file, async () => {
      const frames = new FrameReader(file, split);
      return new IntermediateSource(file, split, frames, ctx, await frames.start());
    });
  },
};

export const output: OutputFormat = {
  async prepare(_options, ctx) {
    const header = headerOf(ctx);
    return { open: (out) => new IntermediateWriter(out, ctx, header) };
  },
};
