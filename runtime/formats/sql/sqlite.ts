import { existsSync } from "node:fs";
import type Driver from "better-sqlite3";
import { codeOf, UsageError } from "../../base/index.js";
import { loadOptional } from "../../storage/index.js";
import {
  BLOCK_BYTES,
  type Database,
  databaseError,
  keysOf,
  type Row,
  type SqlColumn,
  type Statement,
  type TableFacts,
  type TableName,
  weightOf,
} from "./database.js";

const LOCK_WAIT_MS = 60_000;
const RANDOM_MODULUS = 2 ** 31 - 1;

export async function connect(path: string, label: string, access: "read" | "write"): Promise<Database> {
  if (!existsSync(path)) throw new UsageError(`${label}: there is no such file.`);
  const { default: Sqlite3 } = await loadOptional("SQLite", ["better-sqlite3@12"], () => import("better-sqlite3"));
  const options = { readonly: access === "read", fileMustExist: true, timeout: LOCK_WAIT_MS };
  return new Sqlite(
    guarded(label, () => new Sqlite3(path, options)),
    label,
  );
}

class Sqlite implements Database {
  readonly dialect = "sqlite";
  private readonly file: Driver.Database;
  private readonly prepared = new Map<string, Driver.Statement>();

  constructor(
    file: Driver.Database,
    readonly label: string,
  ) {
    this.file = file.defaultSafeIntegers();
    // SQLite's own random() takes no seed.
    let state = 1;
    file.function("millrace_random", () => {
      state = (state * 48_271) % RANDOM_MODULUS;
      return state / RANDOM_MODULUS;
    });
  }

  async run({ sql, parameters = [] }: Statement): Promise<Row[]> {
    return guarded(this.label, () => {
      const statement = this.prepared.get(sql) ?? this.file.prepare(sql);
      this.prepared.set(sql, statement);
      if (statement.reader) return statement.raw().all(parameters) as Row[];
      statement.run(parameters);
      return [];
    });
  }

  /** Any column may hold any value, so a kind is only a hint here. */
  async describe({ sql }: Statement): Promise<SqlColumn[]> {
    const columns = guarded(this.label, () => this.file.prepare(sql).columns());
    return columns.map(({ name, type }) => ({
      name,
      kind: /INT/i.test(type ?? "") ? "integer" : "text",
      affinity: affinityOf(type ?? ""),
    }));
  }

  async *stream({ sql, parameters = [] }: Statement): AsyncGenerator<Row[]> {
    let block: Row[] = [];
    let weight = 0;
    try {
      for (const row of this.file.prepare(sql).raw().iterate(parameters) as Iterable<Row>) {
        block.push(row);
        weight += weightOf(row);
        if (weight < BLOCK_BYTES) continue;
        yield block;
        block = [];
        weight = 0;
      }
    } catch (error) {
      throw errorOf(this.label, error);
    }
    yield block;
  }

  async inspectTable({ schema = "main", name }: TableName): Promise<TableFacts> {
    const parameters = [name, schema];
    const primaryKey = await this.run({
      sql: "select '', name, 1 from pragma_table_info(?, ?) where pk > 0 order by pk",
      parameters,
    });
    const otherKeys = await this.run({
      sql: `select list.name, part.name, 0 from pragma_index_list(?, ?) as list, pragma_index_info(list.name) as part
        where list."unique" and not list.partial and list.origin <> 'pk' order by list.name, part.seqno`,
      parameters,
    });
    const required = await this.run({
      sql: `select name from pragma_table_info(?, ?) where "notnull" and dflt_value is null and pk = 0
        and not exists (select 1 from sqlite_schema where type = 'trigger' and tbl_name = ?)`,
      parameters: [...parameters, name],
    });
    return { ...keysOf([...primaryKey, ...otherKeys]), required: required.flat() as string[], transactional: true };
  }

  async close(): Promise<void> {
    this.file.close();
  }
}

/** By SQLite's rules for a declared type. */
function affinityOf(type: string): SqlColumn["affinity"] {
  if (/INT/i.test(type)) return "number";
  if (/CHAR|CLOB|TEXT/i.test(type)) return "text";
  return /^(?:ANY)?$|BLOB/i.test(type) ? undefined : "number";
}

function guarded<Result>(label: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw errorOf(label, error);
  }
}

function errorOf(label: string, error: unknown): Error {
  return databaseError(label, error, /^SQLITE_(BUSY|LOCKED)/.test(codeOf(error) ?? ""));
}
