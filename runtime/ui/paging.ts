import type { Page } from "./api.js";

/** `page` counts from 1. One that is out of range, or no number, gives the nearest there is. */
export function pageOf<Item>(all: readonly Item[], page: number, pageSize: number): Page<Item> {
  const last = Math.ceil(all.length / pageSize);
  const offset = pageSize * (Math.max(1, Math.min(Math.floor(page) || 1, last)) - 1);
  return { items: all.slice(offset, offset + pageSize), offset, total: all.length, pageSize };
}
