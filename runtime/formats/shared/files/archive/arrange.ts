import { groupBy, parentOf, UsageError } from "../../../../base/index.js";
import { withoutArchiveExtension } from "../names.js";
import { membersOf, type StoredFile, solidArchiveOf } from "../stored-file.js";

/** The files of an input, with the members of each solid archive together and in stored order. */
export function arrangeMembers<File extends StoredFile>(files: readonly File[]): File[] {
  refuseUnpackedCopies(files);
  const groups = groupBy(files, (file) => solidArchiveOf(file) ?? file);
  return [...groups.values()].flatMap((group) => group.sort(byOffset));
}

function byOffset(a: StoredFile, b: StoredFile): number {
  const others = membersOf(b);
  const differences = membersOf(a).map(({ offset }, depth) => offset - (others[depth]?.offset ?? 0));
  return differences.find((difference) => difference !== 0) ?? 0;
}

/** An archive that was unpacked where it lies would have each of its records read twice. */
function refuseUnpackedCopies(files: readonly StoredFile[]): void {
  const sizes = new Map(files.map(({ path, size }) => [path, size]));
  for (const { path, size, member } of files) {
    if (!member || size === 0) continue;
    const archive = member.archive.path;
    const folders = [parentOf(archive), withoutArchiveExtension(archive)];
    const copies = folders.map((folder) => folder + path.slice(archive.length));
    const copy = copies.find((other) => other !== path && sizes.get(other) === size);
    if (copy === undefined) continue;
    throw new UsageError(
      `${copy} has the name and the size of ${path}, so the archive seems to have been unpacked where it lies, ` +
        "and its records would be read twice. Leave one of the two out with --exclude.",
    );
  }
}
