import { codeOf, MillraceError, messageOf, TransientError } from "../base/index.js";

/** A server that sends nothing for this long is taken to be gone. */
export const SILENCE_LIMIT_MS = 60_000;

/** Whether a status means "try again". */
export function isTransientStatus(status: number): boolean {
  return [408, 429, 500, 502, 503, 504].includes(status);
}

/** A failure below HTTP. It may pass, unless the certificate or the protocol is wrong. */
export function connectionError(label: string, error: unknown): Error {
  const code = codeOf(error) ?? "";
  const reason = messageOf(error).trim() || code;
  if (!/CERT|SIGNATURE|ERR_SSL_|ERR_TLS_|EPROTO/.test(code)) {
    return new TransientError(`${label}: the connection failed (${reason}).`);
  }
  return new MillraceError(
    `${label}: no secure connection (${reason}). If a private authority signed the server's certificate, ` +
      "name that authority's PEM file in NODE_EXTRA_CA_CERTS.",
  );
}
