/** The files that hold a job's functions, and the names of their types. */
import type { JobModel, PairModel, PortModel } from "../dsl/model.js";
import { pascalCase } from "./names.js";

export interface MapperNames {
  readonly input: PortModel;
  /** Within the job's folder, with no extension. */
  readonly module: string;
  /** Starts `Mapper`, `MapContext` and `MapCleanup`. */
  readonly prefix: string;
  readonly key: string;
  readonly value: string;
}

export function mapperNamesOf(model: JobModel): MapperNames[] {
  return model.inputs.map((input) => {
    if (!model.namedInputs) return { input, module: "mapper", prefix: "", key: "K1", value: "V1" };
    const prefix = pascalCase(input.name);
    return { input, module: `mappers/${input.name}`, prefix, key: `${prefix}K1`, value: `${prefix}V1` };
  });
}

/** What a mapper emits. */
export function mapOutputOf(model: JobModel): PairModel {
  return model.shuffle ?? model.outputs[0];
}
