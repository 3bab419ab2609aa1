import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { ignoringCodes } from "../../base/index.js";
import {
  asStored,
  listFiles,
  loadSequenceFilePrinter,
  readChunks,
  readHead,
  SEQUENCE_FILE_MAGIC,
  wholeSplitOf,
} from "../../formats/index.js";
import { withExamples } from "../options.js";

export function register(program: Command): void {
  const command = program
    .command("cat")
    .description("print files: text decompressed, archives member by member, and SequenceFiles as key<TAB>value lines")
    .argument("<path...>", "files, folders, globs, URLs or env:NAME");
  withExamples(command, "cat counts/", "cat 'logs/*.gz' | head").action(async (paths: string[]) => {
    // EPIPE means that the reader, such as `head`, has all it wants.
    await pipeline(readContents(paths), process.stdout, { end: false }).catch(ignoringCodes("EPIPE"));
  });
}

async function* readContents(paths: string[]): AsyncGenerator<Uint8Array | string> {
  for (const path of paths) {
    for (const file of await listFiles({ paths: [path], exclude: [] }, { anyNamed: true })) {
      // SequenceFiles have no extension of their own.
      const magic = (await readHead(file)).subarray(0, SEQUENCE_FILE_MAGIC.length);
      if (!SEQUENCE_FILE_MAGIC.equals(magic)) yield* readChunks(wholeSplitOf(file));
      else yield* (await loadSequenceFilePrinter()).sequenceFileText(wholeSplitOf(asStored(file)));
    }
  }
}
