import { pipeline } from "node:stream/promises";
import type { Client, DatabaseError, QueryArrayResult } from "pg";
import type { from, to } from "pg-copy-streams";
import { codeOf } from "../../base/index.js";
import { loadOptional } from "../../storage/index.js";
import { wholeLines } from "../shared/staged-lines.js";
import { type CellParser, parseBytea, parseCopyRows, parseInteger } from "./copy-parser.js";
import {
  CONNECT_LIMIT_MS,
  type ColumnKind,
  type Database,
  databaseError,
  keysOf,
  type Row,
  type SqlColumn,
  type Statement,
  type TableFacts,
  type TableName,
} from "./database.js";

type CopyStreams = { readonly from: typeof from; readonly to: typeof to };

/** Whatever the server's or the role's defaults, values are spelled one way and in full. */
const SESSION = `set client_encoding = 'UTF8'; set timezone = 'UTC'; set datestyle = 'ISO'; set intervalstyle = 'postgres';
  set extra_float_digits = 3; set bytea_output = 'hex'; set standard_conforming_strings = on`;

const KINDS: Readonly<Record<string, ColumnKind>> = {
  int2: "integer",
  int4: "integer",
  int8: "integer",
  oid: "integer",
  numeric: "decimal",
  float4: "float",
  float8: "float",
  bool: "boolean",
  date: "date",
  timestamp: "date",
  timestamptz: "date",
  bytea: "bytes",
  json: "json",
  jsonb: "json",
};

const PARSERS: Partial<Record<ColumnKind, CellParser>> = {
  integer: parseInteger,
  float: Number,
  boolean: (text) => text === "t",
  bytes: parseBytea,
};

/** Lost connections, deadlocks, too many connections, and a server that is stopping or starting. */
const TRANSIENT_STATE = /^(08|40|53300|57P0[1235])/;

const TABLE = "concat_ws('.', quote_ident($1), quote_ident($2))::regclass";

export async function connect(url: string, label: string): Promise<Database> {
  const [{ default: pg }, { default: copyStreams }] = await loadOptional("PostgreSQL", ["pg", "pg-copy-streams"], () =>
    Promise.all([import("pg"), import("pg-copy-streams")]),
  );
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_LIMIT_MS,
    keepAlive: true,
    fallback_application_name: "millrace",
    types: { getTypeParser: () => (text: string) => text },
  });
  // Whichever query is running, or comes next, reports a lost connection.
  client.on("error", () => {});
  const database = new Postgres(client, copyStreams, label);
  await database.start();
  return database;
}

class Postgres implements Database {
  readonly dialect = "postgres";

  constructor(
    private readonly client: Client,
    private readonly copyStreams: CopyStreams,
    readonly label: string,
  ) {}

  async start(): Promise<void> {
    try {
      await this.client.connect();
      await this.client.query(SESSION);
    } catch (error) {
      await this.close();
      this.fail(error);
    }
  }

  async run(statement: Statement): Promise<Row[]> {
    return (await this.query(statement)).rows;
  }

  async describe(statement: Statement): Promise<SqlColumn[]> {
    const { fields } = await this.query(statement);
    const types = await this.run({
      sql: `select typname, typcategory from unnest($1::oid[]) with ordinality as field (type, place)
        join pg_type on pg_type.oid = field.type order by place`,
      parameters: [fields.map((field) => field.dataTypeID)],
    });
    return fields.map(({ name }, index) => {
      const [type, category] = types[index] as string[];
      if (category === "A") return { name, kind: "array" };
      if (Object.hasOwn(KINDS, type)) return { name, kind: KINDS[type], isExotic: type === "oid" };
      return { name, kind: "text", isExotic: type !== "text" && type !== "varchar" };
    });
  }

  async *stream({ sql }: Statement, kinds: readonly ColumnKind[]): AsyncGenerator<Row[]> {
    const parsers = kinds.map((kind) => PARSERS[kind]);
    const chunks = this.client.query(this.copyStreams.to(`copy (${sql}) to stdout`));
    // Closing the connection early fails the stream, when nothing reads it any more.
    chunks.on("error", () => {});
    try {
      for await (const block of wholeLines(chunks)) yield parseCopyRows(block, parsers);
    } catch (error) {
      this.fail(error);
    }
  }

  async copy({ sql }: Statement, blocks: AsyncIterable<Buffer>): Promise<void> {
    await pipeline(blocks, this.client.query(this.copyStreams.from(sql))).catch((error) => this.fail(error));
  }

  async inspectTable({ schema, name }: TableName): Promise<TableFacts> {
    const parameters = [schema ?? null, name];
    const keys = await this.run({
      sql: `select indexrelid, attname, indisprimary::int
        from pg_index cross join unnest(indkey::int2[]) with ordinality as part (number, place)
        left join pg_attribute on attrelid = indrelid and attnum = number
        where indrelid = ${TABLE} and indisunique and indisvalid and indpred is null and place <= indnkeyatts
        order by indexrelid, place`,
      parameters,
    });
    const required = await this.run({
      sql: `select attname from pg_attribute join pg_type on pg_type.oid = atttypid
        where attrelid = ${TABLE} and attnum > 0 and attnotnull and not atthasdef and attidentity = ''
        and typdefault is null and not exists (select from pg_trigger where tgrelid = attrelid and not tgisinternal)
        order by attnum`,
      parameters,
    });
    const [[refusesCopy]] = await this.run({
      sql: `select relkind = 'v' or row_security_active(oid) from pg_class where oid = ${TABLE}`,
      parameters,
    });
    return {
      ...keysOf(keys),
      required: required.flat() as string[],
      transactional: true,
      refusesCopy: refusesCopy === "t",
    };
  }

  close(): Promise<void> {
    return this.client.end().catch(() => {});
  }

  private query({ sql, parameters = [] }: Statement): Promise<QueryArrayResult> {
    return this.client
      .query({ text: sql, values: [...parameters], rowMode: "array" })
      .catch((error) => this.fail(error));
  }

  private fail(error: unknown): never {
    const { severity, detail, where, message } = error as DatabaseError;
    const transient = severity ? TRANSIENT_STATE.test(codeOf(error) ?? "") : !/password|SSL|certificate/i.test(message);
    throw databaseError(this.label, error, transient, [detail, where].filter(Boolean).join(" "));
  }
}
