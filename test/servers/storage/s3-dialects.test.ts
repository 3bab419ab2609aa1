/** S3 interfaces that cannot be run here, imitated from their documented answers. curl checks Google's signature. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { createS3Storage } from "../../../runtime/storage/s3/s3-storage.js";
import { installDebianPackages } from "../support/install.js";
import { s3Environment } from "../support/s3.js";

const LISTING = "<ListBucketResult><Contents><Key>runs/</Key></Contents></ListBucketResult>";

async function storageOn(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  for (const [name, value] of Object.entries(s3Environment(server.address().port))) vi.stubEnv(name, value);
  return createS3Storage();
}

test("on Google's interface one publisher wins, by Google's precondition and under its signature", async () => {
  const objects = new Map<string, string>();
  const conditional: IncomingMessage[] = [];
  const storage = await storageOn(async (request, response) => {
    const [path] = String(request.url).split("?");
    const body = await text(request);
    const has = (prefix: string) => Object.keys(request.headers).some((name) => name.startsWith(prefix));
    const onlyIfAbsent = request.headers["x-goog-if-generation-match"] === "0";
    if (onlyIfAbsent) conditional.push(request);
    if (has("x-amz-") && has("x-goog-")) response.statusCode = 400;
    else if (onlyIfAbsent && objects.has(path)) response.statusCode = 412;
    else if (request.method === "PUT") objects.set(path, body);
    response.setHeader("x-guploader-uploadid", "1").end(request.method === "GET" ? LISTING : undefined);
  });
  await storage.makeFolder("s3://bucket/runs");
  const publish = (word: string) => storage.publish("s3://bucket/runs/día=1 (a).json", Buffer.from(word));
  expect([await publish("first"), await publish("second")]).toEqual([true, false]);
  const { url, headers } = conditional.at(-1) as IncomingMessage;
  expect(objects.get(url as string)).toBe("first");

  await installDebianPackages("curl");
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_ENDPOINT_URL } = process.env;
  const own = Object.entries(headers).filter(([name]) => /^(x-goog-|content-type)/.test(name));
  await promisify(execFile)("curl", [
    ...["--silent", "--noproxy", "*", "--request", "PUT", "--data-binary", "second"],
    ...["--aws-sigv4", "goog:goog:auto:storage", "--user", `${AWS_ACCESS_KEY_ID}:${AWS_SECRET_ACCESS_KEY}`],
    ...own.flatMap(([name, value]) => ["--header", `${name}: ${value}`]),
    `${AWS_ENDPOINT_URL}${url}`,
  ]);
  expect(conditional.at(-1)?.headers).toMatchObject({
    "user-agent": expect.stringContaining("curl"),
    authorization: headers.authorization,
  });
});

test("a server that answers a conditional write with 501 is refused", async () => {
  const storage = await storageOn(({ headers }, response) =>
    response.writeHead(headers["if-none-match"] ? 501 : 204).end(),
  );
  await expect(storage.makeFolder("s3://bucket/runs")).rejects.toThrow("does not honour");
});

test("a replaced object is noticed on a server that ignores If-Match on a read", async () => {
  const storage = await storageOn((_request, response) => response.setHeader("etag", '"new"').end("bytes"));
  const read = async (version: string) =>
    (await storage.open("s3://bucket/file", { version })).read(Buffer.alloc(5), 0);
  expect(await read("new")).toBe(5);
  await expect(read('"old"')).rejects.toThrow("has changed");
});
