/** A bound value as JSON, for a split. */
export type StoredParameter =
  string | null | { readonly number: string } | { readonly bigint: string } | { readonly hex: string };

export function encodeParameter(value: unknown): StoredParameter {
  if (typeof value === "number") return { number: String(value) };
  if (typeof value === "bigint") return { bigint: String(value) };
  return value instanceof Uint8Array ? { hex: Buffer.from(value).toString("hex") } : (value as string | null);
}

export function decodeParameter(stored: StoredParameter): unknown {
  if (stored === null || typeof stored === "string") return stored;
  if ("number" in stored) return Number(stored.number);
  return "bigint" in stored ? BigInt(stored.bigint) : Buffer.from(stored.hex, "hex");
}
