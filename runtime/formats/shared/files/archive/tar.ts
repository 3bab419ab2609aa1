/** Lists a tar archive. The library decodes each header; what lies between them is passed over, unread if it can be. */

import { posix } from "node:path";
import { Header } from "tar/header";
import { Pax } from "tar/pax";
import { readAt } from "../../../../storage/index.js";
import { cutShort, decoding } from "../../compression/codec.js";
import { DamagedDataError, recogniseCompression } from "../../compression/index.js";
import { OPENER, readHead } from "../bytes.js";
import { isSolid, type StoredFile } from "../stored-file.js";
import { type Listed, normalName } from "./listed.js";
import { openArchive } from "./open.js";

const BLOCK_BYTES = 512;
const MAX_EXTENSION_BYTES = 16 << 20;
const FILES = ["File", "OldFile", "ContiguousFile"];
const NO_FILES = ["Directory", "GNUDumpDir", "TapeVolumeHeader", "GlobalExtendedHeader", "SolarisACL"];
/** These hold what does not fit in the next header. */
const EXTENSIONS = ["ExtendedHeader", "OldExtendedHeader", "NextFileHasLongPath", "NextFileHasLongLinkpath"];

type Extension = Pick<Pax, "path" | "linkpath" | "size"> & { readonly sparse?: boolean };

/** Archives that were joined end to end are all read. */
export async function* listMembers(named: StoredFile): AsyncGenerator<Listed> {
  const archive = await withTrueCompression(named);
  const file = await openArchive(archive, OPENER);

  try {
    let extension: Extension = {};
    /** Since the last end mark, which is a block of zeros. */
    let names: Set<string> | undefined = new Set();
    for (let position = 0; ; ) {
      const block = await readAt(file, position, BLOCK_BYTES);
      if (block.length < BLOCK_BYTES && !names && isZeros(block)) return;
      if (block.length < BLOCK_BYTES) throw names ? cutShort() : new DamagedDataError("other bytes follow its end");
      const offset = position + BLOCK_BYTES;
      const header = isZeros(block) ? undefined : decoding(() => new Header(block, 0, { size: extension.size }));
      if (header?.cksumValid === false) throw new DamagedDataError(`there is no header at byte ${position}`);
      const size = header?.size ?? 0;
      position = offset + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
      names = header && (names ?? new Set());
      if (!header || !names) continue;
      if (EXTENSIONS.includes(header.type)) {
        if (size > MAX_EXTENSION_BYTES) throw new DamagedDataError(`a header claims to be ${size} bytes long`);
        extension = { ...extension, ...extensionOf(header.type, (await readAt(file, offset, size)).toString()) };
        continue;
      }
      const name = normalName(extension.path ?? header.path ?? "");
      if (!NO_FILES.includes(header.type) && name !== "") {
        const member = { archive, offset };
        // `tar -r` and `tar -u` add a file's new version behind the old.
        const replaces = names.has(name);
        yield { name, size, member, sequential: isSolid(archive), replaces, ...specialOf(name, header, extension) };
        names.add(name);
      }
      extension = {};
    }
  } finally {
    await file.close();
  }
}

/** Browsers decompress a download and keep its name. */
async function withTrueCompression(file: StoredFile): Promise<StoredFile> {
  const head = await readHead(file);
  const isPlain = head.toString("latin1", 257, 262) === "ustar";
  return { ...file, compression: isPlain ? undefined : ((await recogniseCompression(head)) ?? file.compression) };
}

function extensionOf(type: string, text: string): Extension {
  if (type === "NextFileHasLongPath") return { path: text.split("\0")[0] };
  if (type === "NextFileHasLongLinkpath") return { linkpath: text.split("\0")[0] };
  const { path, linkpath, size } = Pax.parse(text);
  const sparse = text.includes(" GNU.sparse.");
  return { path: / GNU\.sparse\.name=(.*)/.exec(text)?.[1] ?? path, linkpath, size, sparse };
}

function specialOf(name: string, { type, linkpath }: Header, extension: Extension): Pick<Listed, "fault" | "target"> {
  const target = extension.linkpath ?? linkpath ?? "";
  if (type === "Link") return { target: normalName(target) };
  if (type === "SymbolicLink")
    return { target: target[0] === "/" ? target : posix.join(name, "..", target).replace(/^\.$|\/$/, "") };
  if (type === "SparseFile" || extension.sparse) return { fault: "is stored as a sparse file" };
  return FILES.includes(type) ? {} : { fault: "is a pipe, a device or something else that is no file" };
}

function isZeros(block: Buffer): boolean {
  return block.every((byte) => byte === 0);
}
