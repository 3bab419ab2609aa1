/** One page of what a run's attempts have printed. Of a live run, only the logs on that page are read. */
import { type Files, findRun, listLogs, type RunAddress, readLog, readLogs } from "../ledger/index.js";
import type { LogPage } from "./api.js";
import { pageOf } from "./paging.js";

const PAGE_SIZE = 20;

/** `task` keeps the tasks whose ids contain it. */
export async function logPage(
  address: RunAddress,
  files: Files,
  query: { task: string; page: number },
): Promise<LogPage> {
  const pick = <Log extends { readonly task: string }>(logs: readonly Log[]) =>
    pageOf(
      logs.filter(({ task }) => task.includes(query.task.trim())),
      query.page,
      PAGE_SIZE,
    );
  const store = await findRun(address, files);
  if (store) {
    const page = pick(await listLogs(store));
    const items = await Promise.all(page.items.map((file) => readLog(store, file)));
    if (!(await store.hasEnded())) return { ...page, items };
  }
  return pick(await readLogs(address, files));
}
