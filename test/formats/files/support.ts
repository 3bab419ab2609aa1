import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { Header } from "tar/header";
import { BadRecordError } from "../../../runtime/base/errors.js";
import { listFiles, openBytes, readAll } from "../../../runtime/formats/shared/files/index.js";
import { rowsOf } from "../text/support.js";

/** What make-fixtures.sh compresses, and what it puts in archives. */
export const ROWS = Array.from({ length: 20_000 }, (_, row) => `row ${row % 100}\n`).join("");
const LONG = "long".repeat(30);
export const TREE = {
  "a.txt.gz": "a\n",
  "b.txt": "b1\nb2\n",
  "day=1/é.txt": "é\n",
  [`${LONG}/${LONG}.txt`]: "deep\n",
  "none.txt": "",
  "rows.txt": ROWS,
};

export const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name));

const pathsIn = (folder, paths) => [paths].flat().map((path) => (path ? `${folder}/${path}` : folder));

/** The files of an input, by their paths within `folder`. */
export async function namesIn(folder, paths = "", { exclude = [], filter = undefined } = {}) {
  const files = await listFiles({ paths: pathsIn(folder, paths), exclude }, { filter });
  return files.map(({ path }) => relative(folder, path));
}

/** The text of each file of an input, by its path less `folder`. */
export async function textsIn(folder, paths = "", { exclude = [], filter = undefined } = {}) {
  const texts = {};
  for (const file of await listFiles({ paths: pathsIn(folder, paths), exclude }, { filter })) {
    const stream = await openBytes(JSON.parse(JSON.stringify(file)));
    texts[file.path.slice(folder.length + 1)] = String(
      await readAll(stream, file.size, 1 << 30).finally(() => stream.close()),
    );
  }
  return texts;
}

/** The values of a declared input, read as tasks would. Up to `maxBadRecords` bad records are passed over. */
export async function readValues(declared, path, { splitSize = 2 ** 40, maxBadRecords = 0 } = {}) {
  const { input } = await import(`../../../dist/runtime/formats/${declared.format}/index.js`);
  const ctx = { ...(await rowsOf(declared)), params: {}, count() {}, signal: new AbortController().signal };
  const sizes = { wantedSplits: 1, minSplitBytes: splitSize, maxSplitBytes: splitSize };
  const values = [];
  let bad = 0;
  for (const split of await input.plan(declared.options, { ...ctx, ...sizes, paths: [path], exclude: [] })) {
    const source = await input.open(JSON.parse(JSON.stringify(split)), declared.options, ctx);
    const take = () => {
      try {
        if (!source.next()) return false;
        source.key();
        values.push(source.value());
      } catch (cause) {
        if (!(cause instanceof BadRecordError)) throw cause;
        if (++bad > maxBadRecords) throw new Error(`Bad record: ${cause.message}`, { cause });
      }
      return true;
    };
    try {
      while (await source.fill()) while (take());
    } finally {
      await source.close();
    }
  }
  return values;
}

/** Members come in the order given. */
export function tarOf(files) {
  const members = Object.entries(files).flatMap(([path, content]) => {
    const bytes = Buffer.from(content);
    const header = new Header({ path, size: bytes.length, type: "File", mode: 0o644 });
    header.encode();
    return [header.block, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...members, Buffer.alloc(1024)]);
}

/** `files` is an object or its entries. Method 8 is deflate; any other leaves the bytes as they are. */
export function zipOf(files, method = 8) {
  const [members, directory] = [[], []];
  const entries = Array.isArray(files) ? files : Object.entries(files);
  let offset = 0;
  for (const [path, content] of entries) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const stored = method === 8 ? deflateRawSync(bytes) : bytes;
    const common = fields(
      [2, 20],
      [2, 0],
      [2, method],
      [4, 0],
      [4, crc32(bytes)],
      [4, stored.length],
      [4, bytes.length],
      [2, name.length],
      [2, 0],
    );
    members.push(Buffer.concat([fields([4, 0x04034b50]), common, name, stored]));
    directory.push(
      Buffer.concat([fields([4, 0x02014b50], [2, 20]), common, Buffer.alloc(10), fields([4, offset]), name]),
    );
    offset += members.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, entries.length],
    [2, entries.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...members, listing, end]);
}

function fields(...numbers) {
  return Buffer.concat(numbers.map(([length, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, length)));
}
