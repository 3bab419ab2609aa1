/** `_SUCCESS`: marks an output folder as complete, and lists the only files that a later run may replace. */
import { CLAIM_PREFIX, childOf, isWithin, SUCCESS_FILE, UsageError } from "../base/index.js";
import { type Files, foldersOf, type RunPlan } from "../ledger/index.js";

export const SUCCESS_FORMAT = 1;

const CLUTTER = [".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore", "lost+found"];

export interface ListedFile {
  readonly name: string;
  readonly bytes: number;
  readonly records: number;
  /** For rejected records in a shared output: the folders that their run wrote. They go when all of those do. */
  readonly scope?: readonly string[];
  /** The named output that it belongs to. */
  readonly output?: string;
  /** True if `partitionBy` chose its folder. */
  readonly isPartitioned?: true;
}

export interface Success {
  readonly millrace: typeof SUCCESS_FORMAT;
  readonly job: string;
  readonly files: readonly ListedFile[];
}

/** The files of the output that is in `folder` now. Throws unless the run may write there. */
export async function earlierOutput(files: Files, folder: string, plan: RunPlan): Promise<readonly ListedFile[]> {
  const names = await contentsOf(files, folder, plan);
  if (names.length === 0) return [];
  const success = names.includes(SUCCESS_FILE) ? await files.read<Success>(childOf(folder, SUCCESS_FILE)) : undefined;
  if (!isOurs(success)) {
    throw new UsageError(
      `The output folder ${folder} already holds files that Millrace did not write, such as ${names.sort()[0]}. ` +
        `Millrace never replaces those, even with --overwrite. Choose a new or empty folder.`,
    );
  }
  if (plan.overwrite === "nothing") {
    const hasFolders = success.files.some(({ name }) => name.includes("/") && !name.startsWith("_"));
    const scope = hasFolders ? "all of it, --replace FOLDER to replace only that subfolder" : "it";
    throw new UsageError(
      `The output folder ${folder} already exists, and holds the complete output of an earlier run. ` +
        `Add --overwrite to replace ${scope}, or choose another folder.`,
    );
  }
  return success.files;
}

/** The names in an output folder, but for those that an empty one may have. */
export async function contentsOf(files: Files, folder: string, plan: RunPlan): Promise<string[]> {
  const isOutputToo = (name: string): boolean =>
    foldersOf(plan).some((other) => isWithin(other, childOf(folder, name)));
  return (await files.names(folder)).filter((name) => !isIgnored(name) && !isOutputToo(name));
}

/** Our staging folders, and what the system or git puts in a folder that people think of as empty. */
function isIgnored(name: string): boolean {
  return name.startsWith(CLAIM_PREFIX) || name.startsWith("._") || CLUTTER.includes(name);
}

function isOurs(success: Success | undefined): success is Success {
  return success?.millrace === SUCCESS_FORMAT && Array.isArray(success.files) && success.files.every(staysInside);
}

function staysInside(file: ListedFile | null): boolean {
  return typeof file?.name === "string" && file.name.split(/[/\\]/).every((part) => !["", ".", ".."].includes(part));
}
