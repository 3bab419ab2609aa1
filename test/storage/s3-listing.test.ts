/** Against a stand-in for S3 that only lists, since servers that keep real folders may tidy such keys. */
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { listFiles } from "../../runtime/formats/shared/files/index.js";
import { s3Environment } from "../servers/support/s3.js";

const KEYS = ["logs///c", "logs//a", "logs//day/b", "logs/a", "logs/a/d"];

function listing(query) {
  const prefix = query.get("prefix");
  const entries = KEYS.filter((key) => key.startsWith(prefix)).map((key) => {
    const slash = query.has("delimiter") ? key.indexOf("/", prefix.length) : -1;
    if (slash < 0) return `<Contents><Key>${key}</Key><Size>1</Size></Contents>`;
    return `<CommonPrefixes><Prefix>${key.slice(0, slash + 1)}</Prefix></CommonPrefixes>`;
  });
  return `<ListBucketResult>${[...new Set(entries)].join("")}</ListBucketResult>`;
}

test("keys with two slashes in a row, or with the name of a folder, are read with their folder", async () => {
  const server = createServer((request, reply) => {
    if (request.method === "HEAD") reply.writeHead(404).end();
    else reply.end(listing(new URL(request.url, "http://127.0.0.1").searchParams));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    vi.unstubAllEnvs();
  });
  for (const [name, value] of Object.entries(s3Environment(server.address().port))) vi.stubEnv(name, value);
  const files = await listFiles({ paths: ["s3://bucket/logs"], exclude: [] });
  expect(files.map(({ path }) => path).sort()).toEqual(KEYS.map((key) => `s3://bucket/${key}`));
});
