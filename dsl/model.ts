/** A checked declaration as plain data: all that generated code depends on, and nothing else. */

import type { ShuffleDeclaration } from "./job.js";
import type { SchemaTree } from "./schema-node.js";

export interface SchemaModel {
  /** How messages name it: `V2`, or `side.stopWords.key`. */
  readonly label: string;
  /** How messages name it in place of `label`, which then only names its code. */
  readonly shownAs?: string;
  /** The properties that lead to it from the declaration. */
  readonly address: readonly string[];
  readonly tree: SchemaTree;
}

export interface PairModel {
  readonly key: SchemaModel;
  readonly value: SchemaModel;
}

export interface PortModel extends PairModel {
  readonly name: string;
  readonly address: readonly string[];
  /** A built-in format's name. Absent for a custom one. */
  readonly format?: string;
  /** True for an input whose sources give columns. */
  readonly hasBatches?: boolean;
}

export interface ShuffleModel extends PairModel, Pick<ShuffleDeclaration, "groupBy" | "order"> {
  readonly combine: boolean;
  readonly customPartition: boolean;
}

export interface JobModel {
  readonly name: string;
  readonly inputs: readonly PortModel[];
  /** Declared with `inputs`, so that each has its mapper in `mappers/`. */
  readonly namedInputs: boolean;
  readonly side: readonly PortModel[];
  readonly shuffle?: ShuffleModel;
  /** The main output comes first. */
  readonly outputs: readonly PortModel[];
  readonly params?: SchemaModel;
  readonly env?: SchemaModel;
  readonly hasMapper: boolean;
  readonly hasReducer: boolean;
}
