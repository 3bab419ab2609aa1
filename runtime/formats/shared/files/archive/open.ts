/** Reads archives' members where they lie. Nothing is unpacked to disk. */
import { MillraceError } from "../../../../base/index.js";
import type { ReadableFile } from "../../../../storage/index.js";
import { asStored, isSolid, type Member, membersOf, type Opener, type StoredFile } from "../stored-file.js";
import { DecodedStream, explainDamage, readAll, StoredStream } from "../streams.js";
import { IDLE_MS, keyOf, openSolid } from "./cursor.js";
import { decodeMember, findData, STORED } from "./zip-member.js";

const MAX_HELD_BYTES = 256 << 20;
/** A guess at the length of a zip member's header, so that one request brings both. */
const HEADER_ALLOWANCE = 512;

/** The files that are in memory: one at each depth of archives. */
const held: ({ readonly key: string; readonly bytes: Promise<Buffer> } | undefined)[] = [];
const expiry = setTimeout(() => held.splice(0), IDLE_MS).unref();

/** A tar archive's decompressed bytes. */
export async function openArchive(archive: StoredFile, opener: Opener): Promise<ReadableFile> {
  return isSolid(archive) ? openSolid(archive, opener) : opener.openStored(archive);
}

/** For reading from the start to the end, which also checks a zip member's checksum. */
export async function openMember(file: StoredFile, member: Member, opener: Opener): Promise<ReadableFile> {
  const stored = await openPacked(file, member, opener);
  if (!member.zip) return stored;
  const packed = new StoredStream(stored, { ...file, sequential: true }, 0);
  return new DecodedStream(file.path, "zip", packed, decodeMember(packed, member.zip, file.size));
}

/** For reading at any position. A file that does not allow that where it lies is held in memory. */
export async function openAnywhere(
  file: StoredFile,
  opener: Opener,
): Promise<ReadableFile & { readonly size: number }> {
  const { member, size } = file;
  const isDirect = member?.zip ? member.zip.method === STORED : !file.sequential;
  if (isDirect) {
    const direct = await (member ? openPacked(file, member, opener) : opener.openStored(file));
    return { size, read: (into, position) => direct.read(into, position), close: () => direct.close() };
  }
  const bytes = await hold(file, opener);
  const read = async (into: Uint8Array, position: number) => bytes.copy(into, 0, Math.min(position, bytes.length));
  return { size: bytes.length, read, async close() {} };
}

/** The stretch of its archive that holds a member. */
async function openPacked(file: StoredFile, member: Member, opener: Opener): Promise<ReadableFile> {
  const { zip, offset } = member;
  const size = zip?.storedSize ?? file.size;
  const [start, length] = zip && zip.method !== STORED ? [0, size] : [file.start ?? 0, file.length ?? size];
  const range = { start: offset + start, length: length + (zip ? HEADER_ALLOWANCE : 0) };
  const archive = await (zip ? openAnywhere : openArchive)({ ...member.archive, ...range, copy: file.copy }, opener);
  try {
    const first = zip ? await findData(archive, member) : offset;
    return {
      async read(into, position) {
        const wanted = into.subarray(0, Math.max(0, size - position));
        if (wanted.length === 0 || (await archive.read(wanted, first + position)) === wanted.length)
          return wanted.length;
        throw new MillraceError(`${member.archive.path} is cut short: it ends within ${file.path}.`);
      },
      close: () => archive.close(),
    };
  } catch (cause) {
    await archive.close();
    throw explainDamage(cause, member.archive.path, "zip");
  }
}

/** Each file waits for the one before it, so that they do not pile up. */
function hold(file: StoredFile, opener: Opener): Promise<Buffer> {
  const [key, depth] = [keyOf(file), membersOf(file).length];
  const before = held[depth];
  expiry.refresh();
  if (before?.key === key) return before.bytes;
  const bytes = Promise.allSettled([before?.bytes]).then(() => load(file, opener));
  held[depth] = { key, bytes };
  bytes.catch(() => held.splice(0));
  return bytes;
}

async function load(file: StoredFile, opener: Opener): Promise<Buffer> {
  const stream = await opener.openBytes(asStored({ ...file, start: 0, length: file.size }));
  const limit = file.size > MAX_HELD_BYTES ? 0 : MAX_HELD_BYTES;
  const bytes = await readAll(stream, file.size, limit).finally(() => stream.close());
  if (bytes) return bytes;
  const remedy = file.member ? "Unpack it, or store it in its archive uncompressed" : "Download it first";
  throw new MillraceError(
    `${file.path} can be read only from its start, and its format is read from its end. ` +
      `Such a file is held in memory, but only up to ${MAX_HELD_BYTES >> 20} MB. ${remedy}.`,
  );
}
