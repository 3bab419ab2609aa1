/** One output of a finished step, as the pipeline's function holds it. */

import { outputsOf } from "../../dsl/job.js";
import type { Dataset } from "../../dsl/pipeline.js";
import type { Output } from "../../dsl/ports.js";
import { readSchema } from "../../dsl/read-schema.js";
import { childOf, MillraceError, SUCCESS_FILE } from "../base/index.js";
import { mapOfPairs } from "../codec/index.js";
import type { ListedFile, Success } from "../commit/index.js";
import { openStepFile, REJECTED_OUTPUT, type StoredParams, type WiredJob } from "../job/index.js";
import { Files, type RunReport } from "../ledger/index.js";

type Pair = [unknown, unknown];

export interface FinishedStep {
  readonly name: string;
  readonly job: WiredJob;
  /** The job's place in the bundle. */
  readonly jobIndex: number;
  readonly params: StoredParams;
  readonly report: RunReport;
  readonly datasets: Record<string, StepOutput>;
}

export class StepOutput implements Dataset {
  readonly records: number;
  /** The steps that read it. */
  readonly readers: Promise<unknown>[] = [];
  /** The function has read it, and so will again in a replay; or it is to be delivered. Its files must then stay. */
  needed = false;
  discarded = false;

  constructor(
    readonly step: FinishedStep,
    readonly output: string,
    readonly folder: string,
  ) {
    this.records = step.report.outputs.find(({ name }) => name === output)?.records ?? 0;
  }

  get port(): Output {
    return outputsOf(this.step.job.declaration)[this.output];
  }

  get description(): string {
    return `The ${this.output === "output" ? "output" : `output "${this.output}"`} of the step "${this.step.name}"`;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Pair> {
    for await (const block of this.blocks()) yield* block;
  }

  async toArray(): Promise<Pair[]> {
    const blocks: Pair[][] = [];
    for await (const block of this.blocks()) blocks.push(block);
    return blocks.flat();
  }

  async toMap(): Promise<Map<unknown, unknown>> {
    return mapOfPairs(readSchema(this.port.key, "K3"), await this.toArray());
  }

  /** Throws if it has been discarded. */
  usable(): this {
    if (this.discarded) throw new MillraceError(`${this.description} is used after p.discard.`);
    return this;
  }

  /** Its own files, or else those of the step's bad records, which lie beside the main output's. */
  async files(rejected = false): Promise<ListedFile[]> {
    const success = await new Files().read<Success>(childOf(this.folder, SUCCESS_FILE));
    if (!success) throw new MillraceError(`${this.description} is missing from ${this.folder}. Start a new run.`);
    return success.files.filter(({ name }) => name.startsWith(`${REJECTED_OUTPUT}/`) === rejected);
  }

  private async *blocks(): AsyncGenerator<Pair[]> {
    this.usable().needed = true;
    for (const { name, bytes } of await this.files()) {
      const source = await openStepFile(this.step.job, this.output, childOf(this.folder, name), bytes);
      try {
        while (await source.fill()) {
          const block: Pair[] = [];
          while (source.next()) block.push([source.key(), source.value()]);
          yield block;
        }
      } finally {
        await source.close();
      }
    }
  }
}
