import { BinaryWriter } from "../codec/index.js";
import type { KeySample, WiredShuffle } from "../job/index.js";
import { mix } from "../shuffle/index.js";
import type { PairRules, Target } from "./calls/target.js";

/** Long keys are sampled more thinly. */
const SAMPLE_BYTES_PER_KEY = 256;
const MIN_SAMPLE_KEYS = 4;

/** Samples the emitted groups uniformly, and halves the sampling rate whenever it holds too many. */
export class KeySampler implements Target {
  keys: { readonly key: string; readonly draw: number }[] = [];
  private readonly writer = new BinaryWriter();
  private wanted = 0;
  private seen = 0;
  private bytes = 0;
  /** One pair in this many is kept. A power of two. */
  private stride = 1;

  constructor(
    private readonly shuffle: WiredShuffle,
    readonly pairs: PairRules,
  ) {}

  begin(wanted: number): void {
    this.keys = [];
    this.wanted = wanted;
    this.seen = 0;
    this.bytes = 0;
    this.stride = 1;
  }

  emit(key: unknown): void {
    // The count is hashed, because taking every nth pair would be biased on periodic data.
    const draw = mix(this.seen++) >>> 0;
    if ((draw & (this.stride - 1)) !== 0) return;
    this.writer.length = 0;
    const groupEnd = this.shuffle.key.write(this.writer, key);
    this.keys.push({ key: this.writer.bytes.toString("base64", 0, groupEnd), draw });
    this.bytes += groupEnd;
    const tooLong = this.bytes > this.wanted * SAMPLE_BYTES_PER_KEY && this.keys.length > MIN_SAMPLE_KEYS;
    if (this.keys.length < 2 * this.wanted && !tooLong) return;
    this.stride *= 2;
    this.bytes /= 2;
    this.keys = this.keys.filter((kept) => kept.draw % this.stride === 0);
  }

  weighted(weightOfPair: number): KeySample {
    return this.keys.map(({ key }) => [key, Math.ceil((weightOfPair * this.seen) / this.keys.length)]);
  }
}
