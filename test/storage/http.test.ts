import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { storageFor } from "../../runtime/storage/storage-for.js";
import { startProxy } from "../servers/support/proxy.js";
import { MB, noise, readInOrder, readingContract } from "./contract.js";
import { startWebServer } from "./web-server.js";

const server = await startWebServer();
const proxy = await startProxy(server.port);
const host = `127.0.0.1:${proxy.port}`;
const storage = await storageFor("http://");
const bytes = noise(4 * MB);
server.files.set("data", bytes);

const at = (habits, name = "data") => `http://${host}/${habits}/${name}`;
const readsBack = async (url, options?) => expect((await readInOrder(url, options)).equals(bytes)).toBe(true);

beforeEach(() => {
  proxy.reset();
  server.seen.length = 0;
});
afterAll(() => Promise.all([proxy.stop(), server.stop()]));

const SERVERS = ["ranges", "ranges,short", "ranges,untagged", "redirect", "plain", "chunked", "ranges,gzip", "br"];

describe.each(SERVERS)("a server that is %s", (habits) => {
  readingContract(async (name, contents) => {
    server.files.set(name, contents);
    return at(habits, name);
  });

  test("a dropped connection resumes where it broke", async () => {
    proxy.cut({ when: /^GET/, after: "request" });
    proxy.cut({ when: /^GET \/(?!redirect)/, after: 200_000, times: 2 });
    await readsBack(at(habits), { end: bytes.length });
    expect(proxy.cuts()).toBe(3);
  });
});

test("a file can be split only where the server has ranges of its own bytes", async () => {
  expect(await storage.stat(at("redirect"))).not.toHaveProperty("sequential");
  expect(await storage.stat(at("plain"))).toMatchObject({ sequential: true, size: bytes.length });
  expect(await storage.stat(at("chunked"))).toMatchObject({ sequential: true, size: 0 });
  expect(await storage.stat(at("ranges,gzip"))).toMatchObject({ sequential: true, size: 0 });
});

test("a lone read asks for just its bytes, and reads in order share a few requests", async () => {
  const file = await storage.open(at("ranges"));
  await file.read(Buffer.alloc(16), 5000);
  await file.close();
  expect(server.seen.splice(0).map(({ headers }) => headers.range)).toEqual(["bytes=5000-5015"]);
  await readsBack(at("ranges"), { end: bytes.length });
  expect(server.seen.splice(0)).toHaveLength(1);
  await readsBack(at("ranges"));
  expect(server.seen).toHaveLength(3);
});

test("a download that keeps moving survives any number of dropped connections", async () => {
  proxy.cut({ when: /^GET/, after: 400_000, times: 8 });
  await readsBack(at("ranges"), { end: bytes.length });
  expect(proxy.cuts()).toBe(8);
});

test("a file that changes between two ranges is refused, not mixed", async () => {
  server.files.set("edited", bytes);
  const file = await storage.open(at("ranges", "edited"));
  await file.read(Buffer.alloc(10), 0);
  server.files.set("edited", noise(bytes.length, 1));
  await expect(file.read(Buffer.alloc(10), 10)).rejects.toThrow("has changed");
});

test.each([
  ["a small file", 100, 50],
  ["the start of a large one", MB, 0],
  ["the end of a large one", MB, MB - 1],
])("a change in %s is noticed though the server's headers stay the same", async (_where, size, position) => {
  const contents = noise(size);
  server.files.set("same-size", contents);
  const url = at("ranges,untagged", "same-size");
  const version = (await storage.stat(url))?.version;
  expect((await readInOrder(url, { version })).equals(contents)).toBe(true);
  server.files.set("same-size", Buffer.from(contents).fill(contents[position] ^ 1, position, position + 1));
  await expect(readInOrder(url, { version })).rejects.toThrow("has changed");
});

test("a broken download that nothing identifies is not resumed", async () => {
  proxy.cut({ when: /^GET/, after: 2 * MB });
  await expect(readInOrder(at("chunked,untagged"))).rejects.toThrow("cannot resume");
});

test("a .gz file keeps its compression when the server calls that an encoding", async () => {
  const compressed = gzipSync("hello");
  server.files.set("a.gz", compressed);
  expect(await readInOrder(at("ranges,claims-gzip", "a.gz"))).toEqual(compressed);
});

test("a busy server is asked again", () => readsBack(at("ranges,busy")));

test("a redirect loop is an error", () => expect(storage.stat(at("redirect,loop"))).rejects.toThrow("redirects more"));

test("a password is sent to its own server, and not to one that it redirects to", async () => {
  const user = `http://ann:canary%20p%40ss@${host}`;
  await readsBack(`${user}/private,ranges/data`);
  await readsBack(`${user}/private,redirect/data?to=http://127.0.0.1:${server.port}/ranges/data`);
  expect(server.seen.at(-1)?.headers).not.toHaveProperty("authorization");
});

test.each([
  [`http://ann:canary@${host}/private/data?signature=canary`, "401 Unauthorized"],
  [`http://ann:canary@${host}/plain/missing?signature=canary`, "does not exist"],
  [`http://ann:canary/@${host}/plain/data`, "not a valid URL"],
  [`https://ann:canary@${host}/plain/data?signature=canary`, "no secure connection"],
])("an error shows no password or signature (%#)", async (url, reason) => {
  const error = await readInOrder(url).catch((thrown) => thrown);
  expect(error.message).toContain(reason);
  expect(inspect(error)).not.toContain("canary");
});

test("writing is refused", () => expect(storage.makeFolder(at("plain"))).rejects.toThrow("can only be read"));
