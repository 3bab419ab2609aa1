import { asStored, type StoredFile } from "../files/index.js";
import { schemaSourceFor } from "./bind.js";
import { headerOf } from "./open.js";

/** The source of an input that reads this file, using only `from` and `z`. */
export async function draftSequenceFileInput(file: StoredFile): Promise<string> {
  const { keyClass, valueClass } = await headerOf(asStored(file));
  const [key, value] = [keyClass, valueClass].map(schemaSourceFor);
  if (key && value) return `from.sequenceFile({\n  key: ${key},\n  value: ${value},\n})`;
  const classes = [keyClass, valueClass].map((name) => name.replace(/[^\w.$]/g, "?")).join(" and ");
  return `from.sequenceFile({\n  // The file holds ${classes}. writable() can describe their fields.\n  as: "bytes",\n})`;
}
