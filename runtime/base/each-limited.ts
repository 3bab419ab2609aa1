/**
 * Calls `action` for every item, a few at a time, and gives the results in order.
 * After a failure it starts no more, and once all have ended it rejects with that of the earliest item.
 */
export async function eachLimited<Item, Result>(
  items: Iterable<Item>,
  action: (item: Item) => Promise<Result>,
  limit = 16,
): Promise<Result[]> {
  const all = [...items];
  const results: Result[] = new Array(all.length);
  const errors = new Map<number, unknown>();
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < all.length && errors.size === 0) {
      const index = next++;
      try {
        results[index] = await action(all[index]);
      } catch (error) {
        errors.set(index, error);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, all.length) }, lane));
  if (errors.size > 0) throw errors.get(Math.min(...errors.keys()));
  return results;
}
