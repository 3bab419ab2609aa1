/** One output of a finished step, as the pipeline's function holds it. */

import { outputsOf } from "../../dsl/job.js";
import type { Dataset } from "../../dsl/pipeline.js";
import type { Output } from "../../dsl/ports.js";
import { readSchema } from "../../dsl/read-schema.js";
import { mapOfPairs } from "../codec/value-map.js";
import type { WiredJob } from "../codec/wiring.js";
import { MillraceError } from "../errors.js";
import type { FileSplit } from "../formats/files/index.js";
import type { Source } from "../formats/format.js";
import { input as intermediate } from "../formats/intermediate/index.js";
import { rowSchemaOf } from "../formats/row-schema.js";
import { Files } from "../run/files.js";
import type { RunReport } from "../run/report.js";
import type { ListedFile, Success } from "../run/success-file.js";
import { SUCCESS_FILE } from "../run/uncommitted.js";
import { childOf } from "../storage/location.js";
import type { StoredParams } from "../tasks/params.js";
import { REJECTED_OUTPUT } from "../tasks/task.js";
import { decoderOf } from "./decoder.js";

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
      const source = await openStepFile(this.port, childOf(this.folder, name), bytes);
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

/** Reads a whole intermediate file as the pairs that were emitted to `port`. */
export function openStepFile(port: Output, path: string, bytes: number): Promise<Source> {
  const [key, value] = (["key", "value"] as const).map((side) => {
    const schema = rowSchemaOf(port[side], side);
    return { ...schema, ...decoderOf(schema) };
  });
  const split = { path, start: 0, length: bytes, size: bytes } as FileSplit;
  return intermediate.open(split, {}, { key, value, params: {}, signal: new AbortController().signal });
}
