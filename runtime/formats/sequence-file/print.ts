import type { FileSplit } from "../shared/files/index.js";
import { describe } from "./java-text.js";
import { openRecords } from "./open.js";

/** A SequenceFile as `key<TAB>value` lines, a block at a time. What precedes any damage is given before the error. */
export async function* sequenceFileText(file: FileSplit): AsyncGenerator<string> {
  const records = await openRecords(file);
  const { keyClass, valueClass } = records.header;
  let text = "";
  try {
    while (await records.fill()) {
      while (records.next()) text += `${describe(records.key(), keyClass)}\t${describe(records.value(), valueClass)}\n`;
      yield text;
      text = "";
    }
  } catch (error) {
    yield text;
    throw records.explain(error);
  } finally {
    await records.close();
  }
}
