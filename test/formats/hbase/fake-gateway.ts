/**
 * A stand-in for HBase's REST gateway, written from the gateway's source. It keeps that server's awkward sides:
 * pages count cells and end inside rows, each GET moves the scanner, and errors are plain text.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

interface Cell {
  readonly column: string;
  readonly timestamp: number;
  readonly $: string;
}

interface ScannerRequest {
  readonly startRow?: string;
  readonly endRow?: string;
  readonly column?: string[];
  readonly batch?: number;
  readonly maxVersions?: number;
}

type Reply = readonly [status: number, body?: string | object, headers?: Record<string, string>];

/** What befalls a scanner's page: the scanner has expired or was dropped, or a failure is passed off as the end. */
export type PageFault = "expired" | "unknown" | "gone" | "false end";

const NOT_FOUND: Reply = [
  404,
  "Not found\r\norg.apache.hadoop.hbase.TableNotFoundException\n\tat org.apache.X(X.java:1)",
];

const latin1 = (base64 = ""): string => Buffer.from(base64, "base64").toString("latin1");

export class FakeTable {
  readonly families: string[];
  /** Each region's start and end. */
  regions: [Buffer, Buffer][];
  /** By row key in Latin-1, which sorts as bytes do. A row has every version of its cells. */
  private readonly rows = new Map<string, Cell[]>();
  private sortedKeys?: string[];

  constructor(families: string[], splitKeys: (string | Buffer)[]) {
    this.families = families;
    const edges = ["", ...splitKeys, ""].map((key) => Buffer.from(key));
    this.regions = edges.slice(1).map((end, index) => [edges[index], end]);
  }

  put(key: string | Buffer, cells: Record<string, string | Buffer>, timestamp = 1): void {
    const base64 = (value: string | Buffer): string => Buffer.from(value).toString("base64");
    const encoded = Object.entries(cells).map(([column, value]) => ({
      column: base64(column),
      timestamp,
      $: base64(value),
    }));
    this.store(base64(key), encoded);
  }

  store(key: string, cells: Cell[]): void {
    const replaced = (old: Cell): boolean =>
      cells.some((cell) => cell.column === old.column && cell.timestamp === old.timestamp);
    this.rows.set(latin1(key), [...(this.rows.get(latin1(key)) ?? []).filter((old) => !replaced(old)), ...cells]);
    this.sortedKeys = undefined;
  }

  /** Every version, as `row column @timestamp value`, with the row and value in hexadecimal. */
  dump(): string[] {
    const hex = (base64: string): string => Buffer.from(base64, "base64").toString("hex");
    return [...this.scan({})].map(
      ([key, cell]) => `${hex(key)} ${latin1(cell.column)} @${cell.timestamp} ${hex(cell.$)}`,
    );
  }

  *scan({
    startRow,
    endRow,
    column,
    maxVersions = Number.POSITIVE_INFINITY,
  }: ScannerRequest): Generator<[string, Cell]> {
    const [start, end] = [latin1(startRow), latin1(endRow)];
    this.sortedKeys ??= [...this.rows.keys()].sort();
    for (const key of this.sortedKeys) {
      // Equal ends mean that one row.
      if (key < start || (end !== "" && (start === end ? key > end : key >= end))) continue;
      const cells = this.rows.get(key) ?? [];
      const encodedKey = Buffer.from(key, "latin1").toString("base64");
      for (const name of [...new Set(cells.map((cell) => cell.column))].sort()) {
        if (column !== undefined && !column.includes(name)) continue;
        const versions = cells.filter((cell) => cell.column === name).sort((a, b) => b.timestamp - a.timestamp);
        for (const cell of versions.slice(0, maxVersions)) yield [encodedKey, cell];
      }
    }
  }
}

export class FakeGateway {
  port = 0;
  /** `user:password`, if requests need them. */
  credentials?: string;
  readOnly = false;
  /** Asked before each page, which it counts from 0. */
  faultAt: (page: number) => PageFault | undefined = () => undefined;
  readonly scanners = new Map<string, { cells: Generator<[string, Cell]>; batch: number }>();
  private readonly tables = new Map<string, FakeTable>();
  private pages = 0;
  private opened = 0;
  private readonly server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const { method = "", url = "", headers } = request;
    const allowed = !this.credentials || headers.authorization === `Basic ${btoa(this.credentials)}`;
    const json =
      headers.accept === "application/json" && (body === "" || headers["content-type"] === "application/json");
    const [status, reply = "", extra]: Reply = !allowed
      ? [401, "Unauthorized"]
      : json
        ? this.answer(method, url, body)
        : [415];
    response.writeHead(status, extra).end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), "close");
  }

  createTable(name: string, families: string[], splitKeys: (string | Buffer)[] = []): FakeTable {
    const table = new FakeTable(families, splitKeys);
    this.tables.set(name, table);
    return table;
  }

  private answer(method: string, url: string, body: string): Reply {
    const [, name, resource, id] = url.split("/").map(decodeURIComponent);
    const table = this.tables.get(name);
    if (table === undefined) return NOT_FOUND;
    if (method !== "GET" && this.readOnly) return [403, "Forbidden\r\n"];
    if (resource === "schema") return [200, { name, ColumnSchema: table.families.map((family) => ({ name: family })) }];
    if (resource === "regions") {
      const regions = table.regions.map(([start, end], index) => ({
        startKey: start.toString("base64"),
        endKey: end.toString("base64"),
        location: `server-${index}:16020`,
      }));
      return [200, { name, Region: regions.reverse() }];
    }
    if (resource !== "scanner") return this.putRows(table, JSON.parse(body).Row);
    if (method === "GET") return this.page(id);
    if (method === "DELETE") {
      this.scanners.delete(id);
      return [200];
    }
    const request: ScannerRequest = JSON.parse(body);
    const opened = `1700000000000${(this.opened++).toString(16)}`;
    this.scanners.set(opened, { cells: table.scan(request), batch: request.batch ?? 2 ** 31 - 1 });
    return [201, "", { location: `${this.url}/${name}/scanner/${opened}` }];
  }

  private putRows(table: FakeTable, rows: { key: string; Cell: Cell[] }[]): Reply {
    // Nothing promises the order of a batch's puts.
    for (const { key, Cell: cells } of rows.reverse()) {
      if (cells.length === 0 || cells.some(({ column }) => !latin1(column).includes(":")))
        return [400, "Bad request\r\n"];
      if (cells.some(({ column }) => !table.families.includes(latin1(column).split(":")[0]))) return NOT_FOUND;
      table.store(
        key,
        cells.map((cell) => ({ ...cell, timestamp: cell.timestamp ?? Date.now() })),
      );
    }
    return [200];
  }

  private page(id: string): Reply {
    const fault = this.faultAt(this.pages++);
    if (fault === "unknown" || fault === "gone") this.scanners.delete(id);
    if (fault === "gone") return [410, "Gone\r\n"];
    if (fault === "expired") return [500, "java.lang.IllegalArgumentException: UnknownScannerException"];
    const scanner = this.scanners.get(id);
    if (scanner === undefined) return [404, "Not found\r\n"];
    if (fault === "false end") return [204];
    const rows: { key: string; Cell: Cell[] }[] = [];
    for (let count = 0; count < scanner.batch; count++) {
      const { done, value } = scanner.cells.next();
      if (done) break;
      if (rows.at(-1)?.key !== value[0]) rows.push({ key: value[0], Cell: [] });
      rows.at(-1)?.Cell.push(value[1]);
    }
    return rows.length === 0 ? [204] : [200, { Row: rows }];
  }
}
