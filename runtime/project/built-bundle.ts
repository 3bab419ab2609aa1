/**
 * The files that `millrace build` writes. Each is a bundle under one more line, a comment that lists its sources, and
 * runs without them.
 */

import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { findUp, orUndefined, readIfPresent, sha256, shownPath, UsageError, version } from "../base/index.js";
import { type Bundle, withFolder } from "../job/index.js";
import { BUILT_EXTENSION } from "../plan/index.js";

export const BUNDLES_FOLDER = "millrace-bundles";
const LABEL_START = "// millrace build ";

interface Label extends Pick<Bundle, "hash" | "kind"> {
  readonly version: string;
  /** The hash of each of the project's own files that went in, by its path from the bundle's folder. */
  readonly sources: Readonly<Record<string, string>>;
}

export function builtPath(folder: string, name: string): string {
  return join(folder, name + BUILT_EXTENSION);
}

/** The text of the file at `path`. */
export function builtText({ code, hash, kind }: Bundle, path: string, sources: readonly string[]): string {
  const hashes = sources.map((file) => [relative(dirname(path), file).replaceAll(sep, "/"), hashOf(file)]);
  const label: Label = { version, kind, hash, sources: Object.fromEntries(hashes.sort()) };
  return `${LABEL_START}${JSON.stringify(label)}\n${code}`;
}

/** Its packages are looked for from where the file is now. */
export function readBuilt(path: string): Bundle {
  const { label, code } = open(path);
  const moved = withFolder(code, dirname(resolve(path)));
  return { code: moved, hash: sha256(moved), kind: label.kind };
}

/** The bundle of a job that `module` declared. It is refused if its sources are here too, and have changed. */
export function findBuilt(name: string, module: string, bundles?: string): string {
  const path =
    bundles === undefined
      ? findUp(dirname(module), builtPath(BUNDLES_FOLDER, name))
      : resolve(builtPath(bundles, name));
  if (path === undefined || !existsSync(path)) {
    const fault = path
      ? `There is no ${shownPath(path)}.`
      : `"${name}" was imported from compiled code, and no folder above ${shownPath(module)} has ${builtPath(BUNDLES_FOLDER, name)}.`;
    throw new UsageError(`${fault} Run \`millrace build\` when you compile, and deploy the folder that it writes.`);
  }
  for (const [source, hash] of Object.entries(open(path).label.sources)) {
    const file = resolve(dirname(path), source);
    if (existsSync(file) && hashOf(file) !== hash && /\.[cm]?tsx?$/.test(file))
      throw new UsageError(
        `${shownPath(file)} has changed since ${shownPath(path)} was built. Run \`millrace build\` again.`,
      );
  }
  return path;
}

function open(path: string): { label: Label; code: string } {
  const text = readIfPresent(path);
  if (text === undefined)
    throw new UsageError(`There is no ${shownPath(resolve(path))}. \`millrace build\` writes bundles.`);
  const end = text.indexOf("\n");
  const label: Label | undefined = orUndefined(() => JSON.parse(text.slice(LABEL_START.length, end)));
  const code = text.slice(end + 1);
  const refuse = (fault: string) =>
    new UsageError(`${shownPath(resolve(path))} ${fault}. Run \`millrace build\` again.`);
  if (!text.startsWith(LABEL_START) || label?.hash !== sha256(code)) throw refuse("is not a bundle as it was built");
  if (label.version !== version) throw refuse(`was built by Millrace ${label.version}, and this is ${version}`);
  return { label, code };
}

/** Line ends that git changed do not count. */
function hashOf(file: string): string {
  return sha256(readFileSync(file, "utf8").replaceAll("\r\n", "\n")).slice(0, 16);
}
