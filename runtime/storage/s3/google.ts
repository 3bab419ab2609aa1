/**
 * Google Cloud Storage ignores `If-None-Match` on a write, and has `x-goog-if-generation-match: 0` in its place.
 * It refuses that header beside the `x-amz-` ones that AWS's signature needs, so such a request is signed Google's way.
 */

import { createHmac } from "node:crypto";
import type { S3 } from "@aws-sdk/client-s3";
import { sha256 } from "../../base/index.js";

type Headers = Record<string, string>;

interface Request {
  readonly method: string;
  /** Percent-encoded. */
  readonly path: string;
  query: object;
  headers: Headers;
}

const ALGORITHM = "GOOG4-HMAC-SHA256";
/** On every reply of Google's, under whatever name or proxy it is reached. A `publish` lists its folder first. */
const GOOGLE_REPLY_HEADER = "x-guploader-uploadid";

/** Has a client translate its conditional writes, once a reply has shown that the server is Google's. */
export function adaptToGoogle(s3: S3): S3 {
  let isGoogle = false;
  s3.middlewareStack.add(
    (next) => async (args) => {
      const request = args.request as Request;
      if (isGoogle && request.method === "PUT" && request.headers["if-none-match"] === "*") {
        request.query = {};
        request.headers = translate(request.headers);
        request.headers.authorization = sign(request, await s3.config.credentials());
      }
      const result = await next(args);
      isGoogle ||= GOOGLE_REPLY_HEADER in (result.response as { headers: Headers }).headers;
      return result;
    },
    // After AWS's signing, and before a reply's status becomes an error.
    { step: "deserialize", priority: "low", name: "googlePreconditions" },
  );
  return s3;
}

function translate(headers: Headers): Headers {
  const kept = Object.entries(headers)
    .filter(([name]) => /^(host|content-(length|type)|x-amz-(date|content-sha256|meta-.*))$/.test(name))
    .map(([name, value]) => [name.replace("x-amz-", "x-goog-"), value]);
  return { ...Object.fromEntries(kept), "x-goog-if-generation-match": "0" };
}

function sign({ method, path, headers }: Request, key: { accessKeyId: string; secretAccessKey: string }): string {
  const names = Object.keys(headers)
    .filter((name) => name !== "content-length")
    .sort();
  const lines = names.map((name) => `${name}:${headers[name]}`);
  const canonical = [method, path, "", ...lines, "", names.join(";"), headers["x-goog-content-sha256"]].join("\n");
  const time = headers["x-goog-date"];
  const scope = [time.slice(0, 8), "auto", "storage", "goog4_request"];
  const text = [ALGORITHM, time, scope.join("/"), sha256(canonical)].join("\n");
  const signature = [...scope, text].reduce<Buffer>(
    (secret, part) => createHmac("sha256", secret).update(part).digest(),
    Buffer.from(`GOOG4${key.secretAccessKey}`),
  );
  const credential = [key.accessKeyId, ...scope].join("/");
  return `${ALGORITHM} Credential=${credential}, SignedHeaders=${names.join(";")}, Signature=${signature.toString("hex")}`;
}
