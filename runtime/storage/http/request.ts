/** HTTP for the connectors. One call is one attempt: wrap those that may be repeated in `withRetries`. */
import { unescape as unescapeUrl } from "node:querystring";
import type { Readable } from "node:stream";
import { type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { codeOf, MillraceError, messageOf, TransientError } from "../../errors.js";

export interface HttpRequest {
  /** What errors call the other end. They never quote the URL, which may hold a secret. */
  readonly label: string;
  readonly method?: "GET" | "HEAD" | "PUT" | "POST" | "DELETE";
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array | Readable;
}

export type HttpReply = Dispatcher.ResponseData;

export interface WholeReply extends Pick<HttpReply, "statusCode" | "headers"> {
  readonly body: Buffer;
}

export const SILENCE_LIMIT_MS = 60_000;

const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_LIMIT_MS, bodyTimeout: SILENCE_LIMIT_MS });

/**
 * Sends a request and returns the reply, whatever its status; the caller reads its body or calls `discard`.
 * A user and password in the URL become Basic credentials. Redirects are not followed.
 */
export async function send(url: URL, { label, method = "GET", headers, body }: HttpRequest): Promise<HttpReply> {
  try {
    const options = { dispatcher, method, body, headers: { ...credentialsOf(url), ...headers } };
    const reply = await request(url, { ...options, highWaterMark: 1024 * 1024 });
    // A body that fails while nobody reads it must not end the process. Its reader still gets the error.
    reply.body.on("error", () => {});
    return reply;
  } catch (error) {
    throw connectionError(label, error);
  }
}

/** As `send`, with the body read. */
export async function sendAndRead(url: URL, options: HttpRequest): Promise<WholeReply> {
  return readWhole(await send(url, options), options.label);
}

export async function readWhole({ statusCode, headers, body }: HttpReply, label: string): Promise<WholeReply> {
  try {
    return { statusCode, headers, body: Buffer.from(await body.arrayBuffer()) };
  } catch (error) {
    throw connectionError(label, error);
  }
}

export function discard(reply: HttpReply): Promise<void> {
  return reply.body.dump();
}

/** Whether a status means "try again". */
export function isTransientStatus(status: number): boolean {
  return [408, 429, 500, 502, 503, 504].includes(status);
}

/** Unlike `new URL`, keeps the text out of its error. */
export function parseUrl(text: string, label: string, base?: URL): URL {
  if (!URL.canParse(text, base?.href)) throw new MillraceError(`${label} is not a valid URL.`);
  return new URL(text, base);
}

/** A failure below HTTP. It may pass, unless the certificate or the protocol is wrong. */
export function connectionError(label: string, error: unknown): Error {
  const code = codeOf(error) ?? "";
  const reason = messageOf(error).trim() || code;
  if (!/CERT|SIGNATURE|ERR_SSL_|ERR_TLS_/.test(code)) {
    return new TransientError(`${label}: the connection failed (${reason}).`);
  }
  return new MillraceError(
    `${label}: no secure connection (${reason}). If a private authority signed the server's certificate, ` +
      "name that authority's PEM file in NODE_EXTRA_CA_CERTS.",
  );
}

function credentialsOf({ username, password }: URL): { authorization?: string } {
  if (password === "") return {};
  return { authorization: `Basic ${Buffer.from(unescapeUrl(`${username}:${password}`)).toString("base64")}` };
}
