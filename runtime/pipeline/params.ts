/** A pipeline's parameters, and how they reach its steps. */

import { isDeepStrictEqual } from "node:util";
import type { PipelineDeclaration } from "../../dsl/pipeline.js";
import { orUndefined } from "../base/index.js";
import { fromStored } from "../codec/index.js";
import { paramsOf, type StoredParams, storeParams, type WiredJob } from "../job/index.js";
import { withDecoder } from "./declaration.js";

type Values = Readonly<Record<string, unknown>>;

export class PipelineParams {
  /** The value of `p.params`. */
  readonly values: Values;

  constructor(
    private readonly pipeline: PipelineDeclaration,
    private readonly stored: StoredParams,
  ) {
    this.values = paramsOf(withDecoder(pipeline), stored) as Values;
  }

  /**
   * A value forwarded from `p.params` has been through its transform. Where the step's schema makes that same value of
   * the original, the step is given the original, so that the transform counts once.
   */
  forStep(job: WiredJob, given: Values): StoredParams {
    const store = (params: Values) => storeParams(job, { params }, () => "in the step's params");
    const originals = Object.entries(given).flatMap(([name, value]) => {
      const source = this.sourceOf(name, value, job);
      return source === undefined ? [] : [[name, fromStored(this.stored[source])] as const];
    });
    // This throws where the step's schema takes something other than the pipeline's does.
    const remake = () => paramsOf(job, store({ ...given, ...Object.fromEntries(originals) })) as Values;
    const made = (originals.length > 0 && orUndefined(remake)) || {};
    const forwarded = originals.filter(([name]) => isDeepStrictEqual(made[name], given[name]));
    return store({ ...given, ...Object.fromEntries(forwarded) });
  }

  /** The pipeline's parameter that has this value, and the same name or schema. */
  private sourceOf(name: string, value: unknown, { declaration }: WiredJob): string | undefined {
    const schemas = Object.entries(this.pipeline.params?.shape ?? {});
    const isAlike = ([own, schema]: [string, unknown]) => own === name || schema === declaration.params?.shape[name];
    return schemas.find((entry) => isAlike(entry) && Object.is(this.values[entry[0]], value))?.[0];
  }
}
