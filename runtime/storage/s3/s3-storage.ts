import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import type { Readable } from "node:stream";
import type { S3 } from "@aws-sdk/client-s3";
import { childOf, eachLimited, MillraceError, TransientError } from "../../base/index.js";
import { type FetchRange, RangedFile, readWholeFile } from "../ranged-file.js";
import { baseNamesOf, chunksOfFile, parseContentRange, rangeHeader, splitIntoParts, wholeIfSmall } from "../remote.js";
import {
  type Chunks,
  type FileInfo,
  folderInfo,
  type OpenOptions,
  type ReadableFile,
  type Storage,
} from "../storage.js";
import { changedError } from "../version.js";
import { addressOf, connect, explain, ignoring, prefixOf, request } from "./client.js";
import { adaptToGoogle } from "./google.js";
import { createInFolder, deleteKeys, keysOf, listPages, markFolders, someKeys } from "./keys.js";
import { abortRecorded, complete, partSize, RECORD_SUFFIX, readWriterId, upload, WRITER } from "./multipart.js";
import { proveCreateIfAbsent } from "./preconditions.js";

const ABORTS_AT_ONCE = 32;
const REMOVAL_PASSES = 10;

/** Reads the SDK's settings from the environment as it is now. */
export async function createS3Storage(): Promise<Storage> {
  return new S3Storage(adaptToGoogle(await connect()));
}

class S3Storage implements Storage {
  readonly cannotRename = true;
  /** Large files are staged in turn, since each holds several parts in memory. */
  private lastLargeUpload: Promise<unknown> = Promise.resolve();
  /** The proofs that the server can `publish`, by bucket. */
  private readonly proofs = new Map<string, Promise<void>>();

  constructor(private readonly s3: S3) {}

  async stat(path: string): Promise<FileInfo | undefined> {
    const address = addressOf(path);
    if (address.Key !== "" && !path.endsWith("/")) {
      const head = await request(path, () => this.s3.headObject(address).catch(ignoring(404))).catch(async (error) => {
        // The reply to a HEAD has no body, and so no reason. That of a listing has.
        if (error instanceof MillraceError) await someKeys(this.s3, path);
        throw error;
      });
      if (head) return { path, folder: false, size: head.ContentLength ?? 0, version: head.ETag ?? "" };
    }
    const keys = await someKeys(this.s3, path);
    return keys.length > 0 || address.Key === "" ? folderInfo(path) : undefined;
  }

  /** Keys such as `logs//a` lie under an empty name, which no path can end with. They count as children of `logs`. */
  async list(folder: string, under = prefixOf(addressOf(folder)), children: FileInfo[] = []): Promise<FileInfo[]> {
    const { length } = prefixOf(addressOf(folder));
    for await (const page of listPages(this.s3, folder, { Delimiter: "/", Prefix: under })) {
      for (const { Prefix = "" } of page.CommonPrefixes ?? []) {
        if (Prefix === `${under}/`) await this.list(folder, Prefix, children);
        else if (Prefix.length > under.length) children.push(folderInfo(childOf(folder, Prefix.slice(length, -1))));
      }
      for (const { Key = "", Size = 0, ETag = "" } of page.Contents ?? []) {
        if (Key.endsWith("/") || Key.endsWith(RECORD_SUFFIX)) continue;
        children.push({ path: childOf(folder, Key.slice(length)), folder: false, size: Size, version: ETag });
      }
    }
    return children;
  }

  async names(folder: string): Promise<string[]> {
    return baseNamesOf(await this.list(folder));
  }

  async open(path: string, { version, end }: OpenOptions = {}): Promise<ReadableFile> {
    return new RangedFile(path, this.rangeFetcher(path, version), end);
  }

  read(path: string): Promise<Buffer | undefined> {
    return readWholeFile(path, this.rangeFetcher(path));
  }

  async write(path: string, chunks: Chunks): Promise<void> {
    const Body = await wholeIfSmall(splitIntoParts(chunks, partSize));
    if (Buffer.isBuffer(Body)) {
      await createInFolder(this.s3, path, () => request(path, () => this.s3.putObject({ ...addressOf(path), Body })));
    } else {
      await complete(this.s3, path, await upload(this.s3, path, path, Body));
      await request(path, () => this.s3.deleteObject(addressOf(path + RECORD_SUFFIX)));
    }
  }

  publish(path: string, bytes: Uint8Array): Promise<boolean> {
    const writer = randomUUID();
    const object = { ...addressOf(path), Body: bytes, IfNoneMatch: "*", Metadata: { [WRITER]: writer } };
    return createInFolder(this.s3, path, () =>
      request(path, async (attempt) => {
        if (await this.s3.putObject(object).catch(ignoring(412))) return true;
        return attempt > 0 && (await readWriterId(this.s3, path)) === writer;
      }),
    );
  }

  async makeFolder(path: string): Promise<void> {
    const { Bucket } = addressOf(path);
    const proof = this.proofs.get(Bucket) ?? proveCreateIfAbsent(this.s3, path);
    this.proofs.set(Bucket, proof);
    proof.catch(() => this.proofs.delete(Bucket));
    await proof;
    await markFolders(this.s3, path);
  }

  async remove(
    path: string,
    { via, version }: { readonly via?: string; readonly version?: string } = {},
  ): Promise<void> {
    const { Bucket, Key } = addressOf(path);
    if (via !== undefined) return this.removeFile(path, via, version);
    if (Key === "") throw new MillraceError(`${path} is a whole bucket, which Millrace never empties.`);
    for (let pass = 0; await this.removeContents(path); pass++) {
      if (pass === REMOVAL_PASSES) throw new TransientError(`${path} could not be emptied.`);
    }
    const file = `s3://${Bucket}/${Key}`;
    await abortRecorded(this.s3, file + RECORD_SUFFIX);
    await deleteKeys(this.s3, path, [Key, Key + RECORD_SUFFIX]);
  }

  async removeIfEmpty(folder: string): Promise<void> {
    const keys = await someKeys(this.s3, folder);
    if (keys.length === 1 && keys[0] === prefixOf(addressOf(folder))) await deleteKeys(this.s3, folder, keys);
  }

  async stage(localFile: string, staged: string, final: string): Promise<string> {
    const send = async (): Promise<string> =>
      JSON.stringify(await upload(this.s3, staged, final, splitIntoParts(chunksOfFile(localFile), partSize)));
    if (statSync(localFile).size <= partSize(0)) return send();
    const token = this.lastLargeUpload.then(send);
    this.lastLargeUpload = token.catch(() => {});
    return token;
  }

  place(token: string, final: string): Promise<void> {
    return complete(this.s3, final, JSON.parse(token));
  }

  /** Every range comes from one version of the object: the given one, or else the first that is read. */
  private rangeFetcher(path: string, version?: string): FetchRange {
    let IfMatch = version;
    return async (start, end) => {
      const Range = start === 0 && !Number.isFinite(end) ? undefined : rangeHeader(start, end);
      const reply = await this.s3
        .getObject({ ...addressOf(path), Range, IfMatch })
        .catch(ignoring(416))
        .catch((error) => Promise.reject(explain(path, error)));
      if (!reply) return undefined;
      // A server may ignore the condition.
      if (IfMatch && reply.ETag && bareTag(reply.ETag) !== bareTag(IfMatch)) {
        (reply.Body as Readable).destroy();
        throw changedError(path);
      }
      if (Range) IfMatch ??= reply.ETag;
      const covered = parseContentRange(reply.ContentRange);
      return { body: reply.Body as Readable, ...(covered ?? { start: 0, end: Infinity, size: reply.ContentLength }) };
    };
  }

  /** S3 cannot move a file into `via`. The nearest thing is to look for that folder just before, and name the version. */
  private removeFile(path: string, via: string, IfMatch?: string): Promise<void> {
    return request(path, async () => {
      if ((await someKeys(this.s3, via)).length === 0) return;
      const conditional = this.s3
        .deleteObject({ ...addressOf(path), IfMatch })
        .catch(ignoring(404))
        .catch(ignoring(412));
      // A server that lacks conditional deletes answers 501.
      if (!(await conditional.then(() => true, ignoring(501)))) await this.s3.deleteObject(addressOf(path));
    });
  }

  /** False if there were none. */
  private async removeContents(folder: string): Promise<boolean> {
    const { Bucket } = addressOf(folder);
    let found = false;
    for await (const page of listPages(this.s3, folder)) {
      const keys = keysOf(page);
      const records = keys.filter((key) => key.endsWith(RECORD_SUFFIX));
      await eachLimited(records, (key) => abortRecorded(this.s3, `s3://${Bucket}/${key}`), ABORTS_AT_ONCE);
      await deleteKeys(this.s3, folder, keys);
      found ||= keys.length > 0;
    }
    return found;
  }
}

/** Servers differ in how they quote an entity tag in a listing and in a header. */
function bareTag(tag: string): string {
  return tag.replace(/^W\/|"/g, "");
}
