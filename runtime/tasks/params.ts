import type { WiredJob } from "../codec/wiring.js";
import { BadRecordError, MillraceError, UsageError } from "../errors.js";
import { rowSchemaOf } from "../formats/row-schema.js";
import { decodeTexts } from "../formats/text-cells/index.js";
import { unknownName } from "../unknown-name.js";

/** The value of `ctx.params`, from each parameter's text. */
export function paramsOf(job: WiredJob, texts: Readonly<Record<string, string>>): unknown {
  const columns = job.declaration.params ? rowSchemaOf(job.declaration.params, "value").columns : [];
  const names = columns.map(({ name }) => name);
  const unknown = Object.keys(texts).find((name) => !names.includes(name));
  if (unknown !== undefined) throw unknownName("parameter", unknown, names);
  try {
    return job.params ? decodeTexts(job.params, columns, texts) : {};
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    const missing = names.find((name) => !Object.hasOwn(texts, name) && error.message.startsWith(`field "${name}"`));
    if (missing !== undefined) {
      throw new UsageError(`The parameter "${missing}" is missing. Give it with --param ${missing}=VALUE.`);
    }
    throw new UsageError(`A parameter is wrong: ${error.message}\nGive it with --param NAME=VALUE.`);
  }
}

/** The value of `ctx.env`. Its errors name the variable and never show its value. */
export function envOf(job: WiredJob, variables: Readonly<Record<string, string | undefined>> = process.env): unknown {
  if (!job.declaration.env || !job.env) return {};
  const { columns } = rowSchemaOf(job.declaration.env, "value");
  try {
    return decodeTexts(job.env, columns, variables);
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    const mentioned = (name: string): boolean => error.message.split(/\W+/).includes(name);
    const name = columns.find((column) => mentioned(column.name))?.name;
    if (name === undefined) throw new MillraceError("The environment variables do not fit the job's env schema.");
    const fault = variables[name] === undefined ? "is not set" : "does not fit its schema";
    throw new MillraceError(`The environment variable ${name} ${fault}. Set it wherever the job's tasks run.`);
  }
}
