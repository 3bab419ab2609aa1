import { crc32 } from "node:zlib";

const BANDS = 32;
const BAND_SIZE = 4;

function scramble(hash: number): number {
  const once = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
}

/** Under each of 128 hash functions, the least hash of the text's runs of three words. Empty if it has no words. */
export function signatureOf(text: string): number[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  if (!words) return [];
  const runs = Array.from({ length: Math.max(1, words.length - 2) }, (_, at) => crc32(words.slice(at, at + 3).join()));
  const least = (seed: number) => runs.reduce((min, run) => Math.min(min, scramble(run ^ seed)), 2 ** 31);
  return Array.from({ length: BANDS * BAND_SIZE }, (_, n) => least(scramble(n + 1)));
}

/** Similar texts almost surely have a band in common, and others seldom do. */
export function* bandsOf(hashes: number[]): Iterable<string> {
  for (let at = 0; at < hashes.length; at += BAND_SIZE) yield `${at}:${hashes.slice(at, at + BAND_SIZE)}`;
}

/** Estimates the Jaccard similarity of two texts from their signatures. */
export const similarity = (a: number[], b: number[]) => a.filter((hash, at) => hash === b[at]).length / a.length;
