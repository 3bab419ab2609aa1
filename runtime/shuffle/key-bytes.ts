/**
 * Encoded keys, compared and hashed four bytes at a time.
 *
 * No key is a prefix of another, so two that agree up to the end of one are equal, and padding with zeros is safe.
 * Every view must have readable bytes past the key: see `SLACK`.
 */

/** The four bytes at `at` as a big-endian number, with those from `end` on as zeros. */
export function wordAt(view: DataView, at: number, end: number): number {
  const word = view.getInt32(at);
  return end - at >= 4 ? word : word & ~(-1 >>> (8 * (end - at)));
}

/** How many of the first `limit` bytes are the same. */
export function commonBytes(left: DataView, leftAt: number, right: DataView, rightAt: number, limit: number): number {
  for (let same = 0; same < limit; same += 4) {
    const difference = left.getInt32(leftAt + same) ^ right.getInt32(rightAt + same);
    if (difference !== 0) return Math.min(limit, same + (Math.clz32(difference) >> 3));
  }
  return limit;
}

/** Negative, zero or positive as the left key, of `size` bytes, is before, equal to or after the right one. */
export function compareKeys(left: DataView, leftAt: number, right: DataView, rightAt: number, size: number): number {
  const same = commonBytes(left, leftAt, right, rightAt, size);
  return same === size ? 0 : left.getUint8(leftAt + same) - right.getUint8(rightAt + same);
}

export function hashKey(view: DataView, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at += 4) {
    hash = Math.imul(hash ^ wordAt(view, at, end), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return mix(hash);
}

/** Spreads every bit over all the others. */
export function mix(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}
