import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

export interface WebServer {
  readonly port: number;
  readonly files: Map<string, Buffer>;
  readonly seen: IncomingMessage[];
  stop(): Promise<void>;
}

/** Serves `files` at /HABITS/NAME, where HABITS is a list such as `ranges,redirect` of what real servers do. */
export async function startWebServer(): Promise<WebServer> {
  const files = new Map<string, Buffer>();
  const seen: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    seen.push(request);
    const url = new URL(request.url as string, "http://localhost");
    const [, list, name] = url.pathname.split("/");
    const habits = new Set(list.split(","));
    const bytes = files.get(name);
    const onward = url.searchParams.get("to") ?? (habits.has("loop") ? request.url : `/ranges/${name}`);
    const password = `Basic ${btoa("ann:canary p@ss")}`;
    if (habits.has("private") && request.headers.authorization !== password) response.writeHead(401).end();
    else if (habits.has("busy") && seen.length < 3) response.writeHead(503).end();
    else if (habits.has("redirect")) response.writeHead(302, { location: onward }).end("moved");
    else if (bytes) serve(bytes, habits, request, response);
    else response.writeHead(404).end("no such file");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    files,
    seen,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function serve(file: Buffer, habits: Set<string>, request: IncomingMessage, response: ServerResponse): void {
  let body = file;
  if (habits.has("gzip")) body = gzipSync(file, { level: 0 });
  if (habits.has("br")) body = brotliCompressSync(file, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } });
  if (habits.has("gzip") || habits.has("claims-gzip")) response.setHeader("content-encoding", "gzip");
  if (habits.has("br")) response.setHeader("content-encoding", "br");
  if (!habits.has("untagged")) response.setHeader("etag", `"${createHash("md5").update(file).digest("hex")}"`);

  const range = habits.has("ranges") && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? "");
  if (range) {
    const start = Number(range[1]);
    const longest = habits.has("short") ? start + 300_000 : Number.POSITIVE_INFINITY;
    const end = Math.min(body.length, range[2] ? Number(range[2]) + 1 : body.length, longest);
    if (start >= body.length) return void response.writeHead(416, { "content-range": `bytes */${body.length}` }).end();
    response.statusCode = 206;
    response.setHeader("content-range", `bytes ${start}-${end - 1}/${body.length}`);
    body = body.subarray(start, end);
  }
  if (!habits.has("chunked")) response.setHeader("content-length", body.length);
  response.write(body);
  response.end();
}
