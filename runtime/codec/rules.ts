/** Runs zod, for the schemas that ask more of it than generated code does. Each schema is compiled at its first use. */

import * as z from "zod";
import { fieldPath } from "../../dsl/schema-node.js";
import { compiledSchema, isValid } from "../../dsl/zod-versions.js";
import { BadRecordError, MillraceError, messageOf } from "../base/index.js";
import { MAX_DEPTH } from "./check.js";
import { isSecret, tooDeep } from "./failures.js";

const ISSUES_SHOWN = 3;

export class Rules<Schema extends z.ZodType> {
  private compiled?: Schema;

  constructor(
    private readonly schema: Schema,
    private readonly path: string,
  ) {}

  /** For a schema that only checks: returns the value itself. */
  check<Value>(value: Value): Value {
    this.compiled ??= compiledSchema(this.schema);
    try {
      if (isValid(this.compiled, value)) return value;
    } catch (error) {
      this.threw(error);
    }
    return this.parse(value) as Value;
  }

  /** For a schema with defaults or transforms: returns what zod makes of the value. */
  parse(value: unknown): z.output<Schema> {
    this.compiled ??= compiledSchema(this.schema);
    let result: z.ZodSafeParseResult<z.output<Schema>>;
    try {
      result = this.compiled.safeParse(value);
    } catch (error) {
      this.threw(error);
    }
    return result.success ? result.data : this.refuse(result.error.issues);
  }

  private refuse(issues: readonly z.core.$ZodIssue[]): never {
    const lines = issues.slice(0, ISSUES_SHOWN).map(({ path, message }) => {
      const place = path.reduce<string>(
        (parent, step) => (typeof step === "number" ? `${parent}[${step}]` : fieldPath(parent, String(step))),
        this.path,
      );
      return `${place}: ${message}`;
    });
    throw new BadRecordError(lines.join("; "));
  }

  private threw(error: unknown): never {
    if (error instanceof z.core.$ZodAsyncError) {
      throw new MillraceError(
        `${this.path} has an async refinement or transform. Do async work in the mapper or reducer.`,
      );
    }
    if (error instanceof RangeError && error.message.includes("call stack")) tooDeep(this.path, MAX_DEPTH);
    if (isSecret(this.path)) throw new BadRecordError(`${this.path}: a transform or refinement threw`);
    throw new BadRecordError(`${this.path}: ${messageOf(error)}`, { cause: error });
  }
}
