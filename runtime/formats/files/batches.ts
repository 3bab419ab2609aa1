const REQUESTS_AT_ONCE = 16;

/** Calls `request` for each item, a few at once, and gives the results in order. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  request: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += REQUESTS_AT_ONCE) {
    results.push(...(await Promise.all(items.slice(at, at + REQUESTS_AT_ONCE).map(request))));
  }
  return results;
}
