const MAX_TRIES = 150;
/** All tries together take at most this many times the items. No clock is used, so the result is repeatable. */
const MAX_PASSES = 20;

/** Drops ever smaller stretches of `items` for as long as `test` still finds something, and gives its last finding. */
export async function shrink<Item, Finding>(
  items: readonly Item[],
  finding: Finding,
  test: (items: readonly Item[]) => Promise<Finding | undefined>,
): Promise<{ items: readonly Item[]; finding: Finding }> {
  let smallest = { items, finding };
  let tries = 0;
  let tried = 0;
  for (let size = Math.ceil(items.length / 2); size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    // From the end, so that dropping a stretch moves none that is still to be tried.
    for (let end = smallest.items.length; end > 0; end -= size) {
      const fewer = smallest.items.toSpliced(Math.max(0, end - size), Math.min(size, end));
      if (fewer.length === 0) continue;
      tried += fewer.length;
      if (++tries > MAX_TRIES || tried > MAX_PASSES * items.length) return smallest;
      const found = await test(fewer);
      if (found) smallest = { items: fewer, finding: found };
    }
  }
  return smallest;
}
