/** Hive's layout, in which folders such as `year=2026` hold the values of the fields that a table is partitioned by. */
import { unescape as unescapePath } from "node:querystring";

/** Hive's name for the folder of the records whose field is null or the empty string. */
export const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

/** What Hive's `FileUtils.escapePathName` escapes. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are among them
const ESCAPED = /[\x00-\x1f"#%'*/:=?\\\x7f{[\]^]/g;
/** What it adds on Windows, and the last dot that Windows would drop. */
const ESCAPED_ON_WINDOWS = /[ <>|]|\.$/g;
/** A folder that readers would skip as hidden or half copied. */
const SKIPPED = /^\.|(?<=\._COPYING)_$|(?<=_\$folder)\$$/g;
const EMPTY_MARK = /\.empty(\d+)(?=\.|$)/g;

/** Any text gives one visible folder, from whose name `partitionsOf` gets it back. */
export function partitionFolder(field: string, text: string | null, platform = process.platform): string {
  const stored = text === NULL_PARTITION ? text.replace("_", percentEncoded) : text?.replace(ESCAPED, percentEncoded);
  const name = `${field.replace(ESCAPED, percentEncoded)}=${stored || NULL_PARTITION}`.replace(SKIPPED, percentEncoded);
  return platform === "win32" ? name.replace(ESCAPED_ON_WINDOWS, percentEncoded) : name;
}

/** Goes before a file's extension, to say that the null folder so many levels above it stands for the empty string. */
export function emptyMark(levelsUp: number): string {
  return `.empty${levelsUp}`;
}

/** The names and texts in the folders above a file, unescaped. Of a repeated name, the innermost wins. */
export function partitionsOf(path: string): Map<string, string | null> {
  const folders = path.replace(/^(https?:[^?#]*).*/is, "$1").split("/");
  const suffix = /-[mr]-\d{5,}(-\d+)?\.empty\d[^-]*$/.exec(folders.pop() as string)?.[0] ?? "";
  const empty = [...suffix.matchAll(EMPTY_MARK)].map(([, levelsUp]) => folders.length - Number(levelsUp));
  const texts = new Map<string, string | null>();
  for (const [level, folder] of folders.entries()) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
    if (text === NULL_PARTITION) texts.set(unescapePath(name), empty.includes(level) ? "" : null);
    else if (name !== undefined) texts.set(unescapePath(name), unescapePath(text));
  }
  return texts;
}

export function percentEncoded(character: string): string {
  const code = character.charCodeAt(0);
  return `%${code > 0xff ? "u" : ""}${code.toString(16).toUpperCase().padStart(2, "0")}`;
}
