/** Calls `action` for every item, a few at a time. After a failure it starts no more, and rejects once all have ended. */
export async function eachLimited<Item>(
  items: Iterable<Item>,
  action: (item: Item) => Promise<unknown>,
  limit = 16,
): Promise<void> {
  const all = [...items];
  const errors: unknown[] = [];
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < all.length && errors.length === 0) await action(all[next++]).catch((error) => errors.push(error));
  };
  await Promise.all(Array.from({ length: Math.min(limit, all.length) }, lane));
  if (errors.length > 0) throw errors[0];
}
