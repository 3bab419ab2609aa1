/** One output of a finished step, as the pipeline's function holds it. */

import { outputsOf } from "../../dsl/job.js";
import type { Dataset } from "../../dsl/pipeline.js";
import type { Output } from "../../dsl/ports.js";
import { readSchema } from "../../dsl/read-schema.js";
import { type Counters, MillraceError } from "../base/index.js";
import { mapOfPairs } from "../codec/index.js";
import { allPairs, type StagedFile, type StoredParams, type WiredJob } from "../job/index.js";

type Pair = [unknown, unknown];

/** Where a runner keeps a dataset's pairs. */
export interface DatasetContent {
  readonly records: number;
  /** In a run: its files, in name order. */
  readonly files: readonly StagedFile[];
  blocks(): AsyncIterable<Pair[]> | Iterable<Pair[]>;
  remove(): Promise<unknown>;
}

/** What an input of a step is given: paths or datasets, never both. */
export interface InputEdge {
  readonly paths: readonly string[];
  readonly datasets: readonly StepOutput[];
}

export interface StepCall {
  readonly name: string;
  /** How many steps were asked for before it. */
  readonly position: number;
  readonly job: WiredJob;
  /** The job's place in the bundle. */
  readonly jobIndex: number;
  readonly inputs: Readonly<Record<string, InputEdge>>;
  readonly side: Readonly<Record<string, InputEdge>>;
  readonly params: StoredParams;
  readonly reducers?: number;
  readonly splitSize?: number | string;
  /** Its stack has the line of the function that asked for the step. */
  readonly caller: Error;
}

export interface FinishedStep extends StepCall {
  readonly counters: Counters;
  readonly datasets: Record<string, StepOutput>;
}

export function datasetsIn({ inputs, side }: StepCall): StepOutput[] {
  return [...Object.values(inputs), ...Object.values(side)].flatMap(({ datasets }) => datasets);
}

export class StepOutput implements Dataset {
  /** The steps that read it. */
  readonly readers: Promise<unknown>[] = [];
  /** The function has read it, and so will again in a replay; or it is to be delivered. It must then stay. */
  needed = false;
  discarded = false;

  constructor(
    readonly step: FinishedStep,
    readonly output: string,
    readonly content: DatasetContent,
  ) {}

  get records(): number {
    return this.content.records;
  }

  get port(): Output {
    return outputsOf(this.step.job.declaration)[this.output];
  }

  get description(): string {
    return `The ${this.output === "output" ? "output" : `output "${this.output}"`} of the step "${this.step.name}"`;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Pair> {
    for await (const block of this.need().content.blocks()) yield* block;
  }

  async toArray(): Promise<Pair[]> {
    return allPairs(this.need().content.blocks());
  }

  async toMap(): Promise<Map<unknown, unknown>> {
    return mapOfPairs(readSchema(this.port.key, "K3"), await this.toArray());
  }

  /** Throws if it has been discarded. */
  usable(): this {
    if (this.discarded) throw new MillraceError(`${this.description} is used after p.discard.`);
    return this;
  }

  need(): this {
    this.usable().needed = true;
    return this;
  }

  async discard(): Promise<void> {
    if (this.needed) return;
    this.discarded = true;
    await Promise.all(this.readers);
    await this.content.remove();
  }
}
