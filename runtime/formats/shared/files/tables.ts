/** Tables whose log says which of their files count. Reading all the files would give wrong rows, so they are refused. */
import { eachLimited, groupBy, nameOf, remembered, UsageError } from "../../../base/index.js";
import type { Folders } from "./folders.js";
import { isHidden } from "./names.js";
import type { Entry } from "./stored-file.js";

const ICEBERG_LOG = "metadata";
const ICEBERG_VERSION = /^(v\d+|\d+-[\da-f-]+)(\.gz)?\.metadata\.json(\.gz)?$/;
/** By the name of the folder that holds the log. */
const KINDS = Object.entries({
  _delta_log: "a Delta Lake table",
  _spark_metadata: "the output of a Spark stream",
  ".hoodie": "a Hudi table",
  [ICEBERG_LOG]: "an Iceberg table",
});

interface Table {
  readonly folder: string;
  readonly log: string;
  readonly kind: string;
}

/**
 * Throws if the input has files of a table. Whoever names some of them one by one may know that those count, and gets
 * them. But several that are all the files of their folders are what a shell makes of a glob.
 */
export async function refuseTables(folders: Folders, files: readonly Entry[], named: ReadonlySet<Entry>) {
  const byFolder = groupBy(files, (file) => folders.holding(file.path));
  byFolder.delete(undefined);
  const known = new Map<string, Promise<Table | undefined>>();
  /** A table's own log, and anything else that is hidden in it, holds none of its rows. */
  const findTableAround = (folder: string): Promise<Table | undefined> =>
    remembered(known, folders.identityOf(folder), async () => {
      const isApart = isHidden({ path: folder, folder: true }) || nameOf(folder) === ICEBERG_LOG;
      const above = isApart ? undefined : folders.above(folder);
      const tables = await Promise.all([
        ...KINDS.map(async ([log, kind]) => ((await hasLog(folders, folder, log)) ? { folder, log, kind } : undefined)),
        above === undefined ? undefined : findTableAround(above),
      ]);
      return tables.find((table) => table !== undefined);
    });
  const byTable = new Map<Table, string[]>();
  await eachLimited(byFolder.keys() as Iterable<string>, async (folder) => {
    const table = await findTableAround(folder);
    if (table) remembered(byTable, table, () => []).push(folder);
  });
  for (const [table, inside] of byTable) {
    const taken = inside.flatMap((folder) => byFolder.get(folder) ?? []);
    if (taken.every((file) => named.has(file))) {
      const all = (await eachLimited(inside, (folder) => folders.list(folder))).flat();
      if (taken.length === 1 || taken.length < all.filter((entry) => !entry.folder && !isHidden(entry)).length)
        continue;
    }
    throw new UsageError(
      `${folders.label(table.folder)} is ${table.kind}. Only its ${table.log} folder says which of its files count, ` +
        "and Millrace does not read that, so it would give replaced, deleted and uncommitted rows. " +
        "Export the table to plain files, with Spark or DuckDB for example, and read those.",
    );
  }
}

async function hasLog(folders: Folders, folder: string, name: string): Promise<boolean> {
  const log = await folders.find(folder, name);
  if (!log?.folder) return false;
  return (
    name !== ICEBERG_LOG || (await folders.listIfOpen(log.path)).some(({ path }) => ICEBERG_VERSION.test(nameOf(path)))
  );
}
