/**
 * HTTP for the connectors. One call is one attempt: wrap those that may be repeated in `withRetries`.
 * It uses `node:http` because `fetch` rejects the unasked-for "100 Continue" that an HDFS data node sends.
 */
import { type IncomingHttpHeaders, type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { unescape as unescapeUrl } from "node:querystring";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { MillraceError } from "../../base/index.js";
import { connectionError, SILENCE_LIMIT_MS } from "../connection.js";

export interface HttpRequest {
  /** What errors call the other end. They never quote the URL, which may hold a secret. */
  readonly label: string;
  readonly method?: "GET" | "HEAD" | "PUT" | "POST" | "DELETE";
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array | AsyncIterable<Uint8Array>;
}

export interface HttpReply {
  readonly statusCode: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readable;
}

export interface WholeReply extends Pick<HttpReply, "statusCode" | "headers"> {
  readonly body: Buffer;
}

const DRAINED_BYTES = 64 * 1024;

/**
 * Sends a request and returns the reply, whatever its status; the caller reads its body or calls `discard`.
 * A user and password in the URL become Basic credentials. Redirects are not followed.
 */
export async function send(url: URL, { label, method = "GET", headers, body }: HttpRequest): Promise<HttpReply> {
  const target = new URL(url);
  target.username = target.password = "";
  const start = url.protocol === "https:" ? secureRequest : plainRequest;
  const request = start(target, { method, headers: { ...credentialsOf(url), ...headers } });
  const silence = (): Error => new Error(`no answer for ${SILENCE_LIMIT_MS / 1000} s`);
  const onSilence = (): void => void request.destroy(silence());
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request.on("response", resolve).on("error", reject).setTimeout(SILENCE_LIMIT_MS, onSilence);
    if (typeof body === "object" && Symbol.asyncIterator in body) pipeline(body, request).catch(reject);
    else request.end(body);
  }).catch((error) => Promise.reject(connectionError(label, error)));

  request.off("timeout", onSilence);
  // With bytes waiting, it is the reader that is slow.
  reply.on("timeout", () => reply.readableLength === 0 && reply.destroy(silence()));
  // A refused upload is not carried on.
  reply.on("close", () => request.writableFinished || request.destroy());
  return { statusCode: reply.statusCode as number, headers: reply.headers, body: reply };
}

/** As `send`, with the body read. */
export async function sendAndRead(url: URL, options: HttpRequest): Promise<WholeReply> {
  return readWhole(await send(url, options), options.label);
}

export async function readWhole({ statusCode, headers, body }: HttpReply, label: string): Promise<WholeReply> {
  const chunks = await body.toArray().catch((error) => Promise.reject(connectionError(label, error)));
  return { statusCode, headers, body: Buffer.concat(chunks) };
}

/** Drains a short body, so that its connection can be used again, and breaks off a long one. */
export async function discard({ body, headers }: HttpReply): Promise<void> {
  if (Number(headers["content-length"]) <= DRAINED_BYTES) await body.toArray().catch(() => {});
  else body.destroy();
}

/** Unlike `new URL`, keeps the text out of its error. */
export function parseUrl(text: string, label: string, base?: URL): URL {
  if (!URL.canParse(text, base?.href)) throw new MillraceError(`${label} is not a valid URL.`);
  return new URL(text, base);
}

/** Where a reply redirects to, if it does; its body is then discarded. It may not lead from TLS to plain HTTP. */
export async function takeRedirect(reply: HttpReply, from: URL, label: string): Promise<URL | undefined> {
  const { statusCode, headers } = reply;
  if (![301, 302, 303, 307, 308].includes(statusCode) || typeof headers.location !== "string") return undefined;
  await discard(reply);
  const to = parseUrl(headers.location, `The address to which ${label} redirects`, from);
  if (to.protocol === "https:" || to.protocol === from.protocol) return to;
  throw new MillraceError(`${label} redirects from ${from.protocol} to ${to.protocol}, which is not safe to follow.`);
}

function credentialsOf({ username, password }: URL): { authorization?: string } {
  if (password === "") return {};
  return { authorization: `Basic ${Buffer.from(unescapeUrl(`${username}:${password}`)).toString("base64")}` };
}
