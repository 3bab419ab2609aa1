/** A scaled integer in big-endian two's complement, as Parquet and Java store it. */

/** A number where it is short enough for each step to be exact. */
export function signedOf(bigEndian: Uint8Array): number | bigint {
  let number = (bigEndian[0] << 24) >> 24;
  for (let at = 1; at < bigEndian.length; at++) number = number * 256 + bigEndian[at];
  if (Math.abs(number) < 2 ** 52) return number;
  const hex = Buffer.from(bigEndian.buffer, bigEndian.byteOffset, bigEndian.length).toString("hex");
  return BigInt.asIntN(8 * bigEndian.length, BigInt(`0x${hex}`));
}

/** In as few bytes as hold it. */
export function signedBytes(integer: bigint): Buffer {
  const size = ((integer < 0n ? ~integer : integer).toString(2).length >> 3) + 1;
  const hex = BigInt.asUintN(8 * size, integer).toString(16);
  return Buffer.from(hex.padStart(2 * size, "0"), "hex");
}
