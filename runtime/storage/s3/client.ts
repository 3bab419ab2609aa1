import { Agent as HttpAgent } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import type { S3, S3ServiceException } from "@aws-sdk/client-s3";
import { codeOf, MillraceError, messageOf, TransientError, UsageError, withRetries } from "../../base/index.js";
import { connectionError, isTransientStatus, SILENCE_LIMIT_MS } from "../connection.js";
import { loadOptional } from "../optional.js";
import { missingError } from "../remote.js";
import { changedError } from "../version.js";

export interface Address {
  readonly Bucket: string;
  readonly Key: string;
}

const PASSING = ["RequestTimeout", "RequestTimeTooSkewed", "ConditionalRequestConflict", "InternalError", "SlowDown"];
const CREDENTIALS_ADVICE = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, wherever the job runs";

/** A client with the SDK's usual settings, which leaves retries to `request`. */
export async function connect(): Promise<S3> {
  // Otherwise each task process prints the SDK's notice about its future releases.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const sdk = await loadOptional("s3://", ["@aws-sdk/client-s3"], () => import("@aws-sdk/client-s3"));
  const { config } = new sdk.S3({});
  // A reducer keeps a reply open for each map output that it merges, so a limit on sockets could deadlock it.
  const sockets = { keepAlive: true, maxSockets: Number.POSITIVE_INFINITY };
  return new sdk.S3({
    region: await config.region().catch(() => "us-east-1"),
    followRegionRedirects: true,
    forcePathStyle: (await config.serviceConfiguredEndpoint?.()) !== undefined,
    maxAttempts: 1,
    // A request's signature already covers its body, and many S3-compatible servers lack the newer checksums.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    expectContinueHeader: false,
    requestHandler: {
      httpAgent: new HttpAgent(sockets),
      httpsAgent: new HttpsAgent(sockets),
      connectionTimeout: SILENCE_LIMIT_MS,
      socketTimeout: SILENCE_LIMIT_MS,
    },
  });
}

export function addressOf(path: string): Address {
  const match = /^s3a?:\/\/([\w.-]+)(?:\/(.*?))?\/*$/is.exec(path);
  if (!match) throw new UsageError("An S3 address looks like s3://BUCKET/PATH. AWS_ENDPOINT_URL names another server.");
  return { Bucket: match[1], Key: match[2] ?? "" };
}

/** What the keys in a folder start with. */
export function prefixOf({ Key }: Address): string {
  return Key === "" ? "" : `${Key}/`;
}

/** Runs a call of the SDK's about `path`, with retries. */
export function request<Result>(path: string, call: (attempt: number) => Promise<Result>): Promise<Result> {
  return withRetries((attempt) => call(attempt).catch((error) => Promise.reject(explain(path, error))));
}

/** For `catch`: undefined for a reply with this status, and any other failure thrown on. */
export function ignoring(status: number): (error: unknown) => undefined {
  return (error) => {
    const { $metadata, name } = error as Partial<S3ServiceException>;
    if ($metadata?.httpStatusCode !== status || name === "NoSuchBucket") throw error;
  };
}

/** The SDK's error is not kept as a cause: it can hold the signed request. */
export function explain(path: string, error: unknown): Error {
  if (error instanceof MillraceError || error instanceof TransientError || codeOf(error) === "ENOENT") {
    return error as Error;
  }
  const { name, $metadata, $fault } = error as S3ServiceException;
  const status = $metadata?.httpStatusCode;
  if (name === "CredentialsProviderError") {
    return new MillraceError(`${path}: no AWS credentials were found. ${CREDENTIALS_ADVICE}.`);
  }
  if (status === undefined || (status < 300 && !$fault)) return connectionError(path, error);
  if (name === "NoSuchBucket")
    return new MillraceError(`${path}: the bucket ${addressOf(path).Bucket} does not exist.`);
  // An upload that lacks a part has been aborted, and then reached by a later one.
  if (status === 404 || name === "InvalidPart") return missingError(path);
  if (status === 412) return changedError(path);
  const answer = `${path}: S3 answered ${status} ${name}`;
  if (isTransientStatus(status) || PASSING.includes(name)) return new TransientError(`${answer}.`);
  if (status !== 401 && status !== 403) return new MillraceError(`${answer} (${messageOf(error)}).`);
  const denied = new MillraceError(`${answer}. ${CREDENTIALS_ADVICE}, and what they are allowed to do.`);
  return Object.assign(denied, { code: "EACCES" });
}
