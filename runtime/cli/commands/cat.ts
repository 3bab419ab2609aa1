import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { codeOf } from "../../base/index.js";
import {
  asStored,
  type InputFile,
  listFiles,
  loadSequenceFilePrinter,
  openBytes,
  readChunk,
  readHead,
  SEQUENCE_FILE_MAGIC,
  wholeSplitOf,
} from "../../formats/index.js";
import { withExamples } from "../options.js";

const CHUNK_BYTES = 256 * 1024;

export function register(program: Command): void {
  const command = program
    .command("cat")
    .description("print files: text decompressed, archives member by member, and SequenceFiles as key<TAB>value lines")
    .argument("<path...>", "files, folders, globs, URLs or env:NAME");
  withExamples(command, "cat counts/", "cat 'logs/*.gz' | head").action(async (paths: string[]) => {
    try {
      await pipeline(readContents(paths), process.stdout, { end: false });
    } catch (error) {
      // The reader, such as `head`, has all it wants.
      if (codeOf(error) !== "EPIPE") throw error;
    }
  });
}

async function* readContents(paths: string[]): AsyncGenerator<Uint8Array | string> {
  for (const path of paths) {
    for (const file of await listFiles({ paths: [path], exclude: [] }, { anyNamed: true })) {
      yield* (await isSequenceFile(file)) ? readRecords(file) : readBytes(file);
    }
  }
}

/** SequenceFiles have no extension of their own. */
async function isSequenceFile(file: InputFile): Promise<boolean> {
  return SEQUENCE_FILE_MAGIC.equals((await readHead(file)).subarray(0, SEQUENCE_FILE_MAGIC.length));
}

async function* readRecords(file: InputFile): AsyncGenerator<string> {
  const { sequenceFileText } = await loadSequenceFilePrinter();
  yield* sequenceFileText(wholeSplitOf(asStored(file)));
}

async function* readBytes(file: InputFile): AsyncGenerator<Uint8Array> {
  const stream = await openBytes(wholeSplitOf(file));
  try {
    for (;;) {
      const chunk = await readChunk(stream, CHUNK_BYTES);
      if (chunk.length === 0) return;
      yield chunk;
    }
  } finally {
    await stream.close();
  }
}
