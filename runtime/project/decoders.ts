/** Generates the decoders of an input that belongs to no bundle. */

import * as z from "zod";
import { DeclarationError } from "../../dsl/declaration-error.js";
import { fingerprintOf, modelOf } from "../../dsl/job-model.js";
import type { Input } from "../../dsl/ports.js";
import * as to from "../../dsl/to.js";
import { remembered, UsageError } from "../base/index.js";
import type { WiredInput } from "../job/index.js";
import { toCommonJs } from "./compile.js";
import { loadGenerator } from "./load-job.js";

/** CommonJS code, by the fingerprint of its schemas. */
const compiled = new Map<string, Promise<string>>();

export async function decodersOf(input: Input): Promise<Pick<WiredInput, "key" | "value">> {
  const job = { name: "read", input, output: to.text({ key: z.null(), value: z.string() }) };
  const model = checkedModel(job);
  const code = await remembered(compiled, fingerprintOf(model), async () => {
    return toCommonJs((await loadGenerator()).codecsFile(model, ""));
  });
  const codec = await import("millrace/codec");
  const module = { exports: {} as { k1: WiredInput["key"]; v1: WiredInput["value"] } };
  const require = (name: string) => (name === "millrace/codec" ? codec : { __esModule: true, default: job });
  new Function("module", "require", code)(module, require);
  return { key: module.exports.k1, value: module.exports.v1 };
}

function checkedModel(job: object) {
  try {
    return modelOf(job);
  } catch (error) {
    throw error instanceof DeclarationError ? new UsageError(error.message, { cause: error }) : error;
  }
}
