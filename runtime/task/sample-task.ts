import { BinaryWriter } from "../codec/index.js";
import type { KeySample, SampleTask, StepSettings, TaskResult, WiredShuffle } from "../job/index.js";
import { mix } from "../shuffle/index.js";
import type { PairRules, Target } from "./calls/target.js";
import { SplitMapper, shufflePairs } from "./map-splits.js";
import type { TaskScope } from "./task-scope.js";

/** Splits this small are read whole. */
const SMALL_SPLIT_BYTES = 16 * 1024;
/** A mapper that emits nothing from the head of a split gets this many times as many records. */
const SECOND_LOOK = 64;
/** Long keys are sampled more thinly. */
const SAMPLE_BYTES_PER_KEY = 256;
const MIN_SAMPLE_KEYS = 4;

/**
 * Runs the mapper on the head of each split, to learn how its keys are spread.
 * A split that could not be cut into probes, such as a gzip file, is read whole.
 */
export async function runSampleTask(scope: TaskScope<SampleTask>): Promise<TaskResult> {
  const { probeBytes, keysPerProbe } = scope.task.settings.sampling as NonNullable<StepSettings["sampling"]>;
  const sampler = new KeySampler(scope.job.shuffle as WiredShuffle, shufflePairs(scope.job));
  const mapper = await SplitMapper.open(scope, sampler);
  const sample: KeySample[] = [];
  for (const split of scope.task.splits) {
    const probes = Math.max(1, split.length / probeBytes);
    const whole = probes > 2 || split.length <= SMALL_SPLIT_BYTES;
    sampler.begin(Math.ceil(probes * keysPerProbe));
    let records = 0;
    for (const limit of whole ? [Infinity] : [keysPerProbe, keysPerProbe * SECOND_LOOK]) {
      if (sampler.keys.length > 0) break;
      records = await mapper.map(split, limit);
      await mapper.runner.settle();
    }
    sample.push(sampler.weighted((probes * probeBytes) / Math.max(1, records)));
  }
  // A mapper may keep its pairs until its clean-up.
  sampler.begin(scope.task.splits.length * keysPerProbe);
  await mapper.runner.cleanUp();
  sample.push(sampler.weighted((scope.task.splits.length * probeBytes) / Math.max(1, mapper.records)));
  return { counters: {}, files: [], sample: sample.flat() };
}

/** Samples the emitted groups uniformly, and halves the sampling rate whenever it holds too many. */
class KeySampler implements Target {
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
    if (draw % this.stride !== 0) return;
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
