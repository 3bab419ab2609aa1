import { userInfo } from "node:os";
import { MillraceError, orUndefined, TransientError, UsageError, withRetries } from "../../base/index.js";
import { isTransientStatus } from "../connection.js";
import { discard, type HttpReply, type HttpRequest, parseUrl, readWhole, send, takeRedirect } from "../http/request.js";
import { missingError } from "../remote.js";

export type Parameters = Readonly<Record<string, string | number | boolean>> & { readonly op: string };

interface Address {
  readonly secure: boolean;
  readonly user?: string;
  /** Each is HOST or HOST:PORT. */
  readonly nameNodes: string[];
  /** The path within HDFS. */
  readonly file: string;
}

const PASSING = /^(Standby|SafeMode|Retriable|NotReplicatedYet|RecoveryInProgress|AlreadyBeingCreated)Exception$/;
const DENIED = /^(AccessControl|Security|Authorization|Authentication)Exception$|^InvalidToken$/;
const HEADERS = { "x-xsrf-header": "millrace" };

/** How many times each list of name nodes has been failed over. */
const failovers = new Map<string, number>();

export function addressOf(path: string): Address {
  const match = /^(s?)webhdfs:\/\/(?:([^@/:]+)@)?([^@/]+)(\/.*)?$/is.exec(path);
  if (!match) throw new UsageError("A WebHDFS address looks like webhdfs://[USER@]HOST[:PORT]/PATH.");
  const [, secure, user, hosts, file = "/"] = match;
  return { secure: secure !== "", user, nameNodes: hosts.split(","), file: file.replace(/(?<=.)\/+$/, "") };
}

/** An operation whose reply is JSON, or nothing, with retries. */
export async function ask<Result>(method: HttpRequest["method"], path: string, query: Parameters): Promise<Result> {
  const { body } = await withRetries(async () => readWhole((await askNameNode(method, path, query)).reply, path));
  try {
    return JSON.parse(body.toString() || "{}");
  } catch {
    throw notWebHdfs(path);
  }
}

/** One attempt at an operation that the name node hands on to a data node. */
export async function transfer(path: string, query: Parameters, body?: HttpRequest["body"]): Promise<HttpReply> {
  const method = body === undefined ? "GET" : "PUT";
  const { reply, dataNode } = await askNameNode(method, path, query);
  if (!dataNode) {
    if (body === undefined) return reply;
    await discard(reply);
    throw notWebHdfs(path);
  }
  const headers = { ...HEADERS, "content-type": "application/octet-stream" };
  const answer = await send(dataNode, { label: `${path} (data node ${dataNode.host})`, method, headers, body });
  if (answer.statusCode >= 300) throw await explain(path, answer, true);
  return answer;
}

async function askNameNode(
  method: HttpRequest["method"],
  path: string,
  query: Parameters,
): Promise<{ reply: HttpReply; dataNode?: URL }> {
  const address = addressOf(path);
  const cluster = address.nameNodes.join();
  const turn = failovers.get(cluster) ?? 0;
  const url = urlOf(address, address.nameNodes[turn % address.nameNodes.length], query);
  try {
    const reply = await send(url, { label: path, method, headers: HEADERS });
    const dataNode = await takeRedirect(reply, url, path);
    if (!dataNode && reply.statusCode >= 300) throw await explain(path, reply, false);
    return { reply, dataNode };
  } catch (error) {
    if (error instanceof TransientError) failovers.set(cluster, turn + 1);
    throw error;
  }
}

function urlOf({ secure, user, file }: Address, nameNode: string, query: Parameters): URL {
  const host = /:\d+$/.test(nameNode) ? nameNode : `${nameNode}:${secure ? 9871 : 9870}`;
  const delegation = process.env.MILLRACE_WEBHDFS_TOKEN;
  const identity = delegation
    ? { delegation }
    : { "user.name": user ?? process.env.HADOOP_USER_NAME ?? userInfo().username };
  const search = Object.entries({ ...query, ...identity }).map(
    ([name, value]) => `${name}=${encodeURIComponent(value)}`,
  );
  const encoded = file.split("/").map(encodeURIComponent).join("/");
  return parseUrl(
    `${secure ? "https" : "http"}://${host}/webhdfs/v1${encoded}?${search.join("&")}`,
    "The WebHDFS address",
  );
}

/** Most failures have status 403, so the Java exception decides. It is kept as the error's `code`. */
async function explain(path: string, reply: HttpReply, fromDataNode: boolean): Promise<Error> {
  const { statusCode, body } = await readWhole(reply, path);
  const { exception, message }: Partial<Record<string, string>> =
    orUndefined(() => JSON.parse(String(body)).RemoteException) ?? {};
  if (exception === "FileNotFoundException" || exception === "ParentNotDirectoryException") return missingError(path);
  if (!exception && (statusCode === 404 || statusCode === 405)) return notWebHdfs(path);
  const reason = exception ? `${exception}: ${withoutToken(message ?? "").split("\n")[0]}` : `status ${statusCode}`;
  const text = `${path}: HDFS answered ${reason}`;
  if (statusCode === 401 || DENIED.test(exception ?? "")) {
    return new MillraceError(
      `${text}. Name the user in HADOOP_USER_NAME or, on a secured cluster, give a delegation token in MILLRACE_WEBHDFS_TOKEN.`,
    );
  }
  const passing =
    isTransientStatus(statusCode) || PASSING.test(exception ?? "") || (fromDataNode && exception === "IOException");
  return Object.assign(passing ? new TransientError(text) : new MillraceError(text), { code: exception });
}

function withoutToken(text: string): string {
  const token = process.env.MILLRACE_WEBHDFS_TOKEN;
  return token ? text.replaceAll(token, "***") : text;
}

function notWebHdfs(path: string): Error {
  return new MillraceError(`${path}: the server does not speak WebHDFS. Give the name node's HTTP port, usually 9870.`);
}
