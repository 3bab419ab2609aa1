import { MillraceError, resolveEnv, schemeOf, TransientError, UsageError } from "../../base/index.js";
import { type HttpRequest, isTransientStatus, parseUrl, sendAndRead, type WholeReply } from "../../storage/index.js";

/** Keys, columns and values are in base64. */
export interface CellSet {
  readonly Row?: { readonly key: string; readonly Cell?: { readonly column: string; readonly $: string }[] }[];
}

const TABLE_NAME = /^([\p{L}\d_]+:)?[\p{L}\d_][\p{L}\d_.-]*$/u;
const JSON_TYPE = "application/json";

/** One table's resources on one gateway. Each call is one attempt. */
export class Gateway {
  /** For messages. It holds no secret. */
  readonly label: string;
  private readonly base: URL;

  constructor(location: string, table: string) {
    const address = resolveEnv(location);
    if (schemeOf(address) !== "http" && schemeOf(address) !== "https") {
      throw new UsageError("HBase is reached through its REST gateway. Give its URL, such as http://hbase:8080.");
    }
    if (!TABLE_NAME.test(table ?? "")) throw new UsageError(`${JSON.stringify(table)} is not an HBase table's name.`);
    this.base = parseUrl(address, "The HBase gateway's address");
    this.base.pathname = `${this.base.pathname.replace(/\/+$/, "")}/${table}/`;
    this.label = `HBase table "${table}" at ${this.base.host}`;
  }

  /** Throws unless the reply is a success. A status in `passing` gives a `TransientError`. */
  async send(
    method: HttpRequest["method"],
    resource: string,
    body?: string,
    passing: number[] = [],
  ): Promise<WholeReply> {
    const headers = { accept: JSON_TYPE, ...(body === undefined ? {} : { "content-type": JSON_TYPE }) };
    const reply = await sendAndRead(new URL(resource, this.base), { label: this.label, method, headers, body });
    const status = reply.statusCode;
    if (status >= 200 && status < 300) return reply;
    const message = `${this.label}: ${meaningOf(status)} (${status} ${summaryOf(reply.body)})`;
    throw isTransientStatus(status) || passing.includes(status)
      ? new TransientError(message)
      : new MillraceError(message);
  }

  json<Body>(reply: WholeReply): Body {
    try {
      return JSON.parse(reply.body.toString());
    } catch {
      throw new MillraceError(`${this.label}: the reply is not JSON. Is this the REST gateway's port?`);
    }
  }
}

function meaningOf(status: number): string {
  if (status === 401) return "the gateway wants another user or password";
  if (status === 403) return "access was refused, or the gateway is read-only";
  if (status === 410) return "the table is disabled";
  return status === 404 ? "not found; check that the table exists" : "the request failed";
}

/** The start of an error's text, without its Java trace. */
function summaryOf(body: Buffer): string {
  const [text] = body.toString("utf8", 0, 300).split(/\n\s+at /);
  return text.replace(/\s+/g, " ").trim();
}
