/** A job's model in, source files out. Nothing here touches a disk, and the same model gives the same text. */
import { fingerprintOf } from "../dsl/job-model.js";
import type { JobModel } from "../dsl/model.js";
import { codecsFile } from "./codecs-file.js";
import { indexFile } from "./index-file.js";
import { typesFile } from "./types-file.js";

export { codecsFile, paramsFile } from "./codecs-file.js";
export { compileFlow } from "./flow/flow-files.js";
export { scaffoldsOf, testScaffold } from "./scaffolds.js";
export { requireWith } from "./source-file.js";

/** The text of each file of `generated/`, by its name. */
export function generateFiles(model: JobModel): Map<string, string> {
  const header = `// Generated from job.ts (${fingerprintOf(model)}). Do not edit; run \`millrace generate\`.\n`;
  return new Map([
    ["types.ts", typesFile(model, header)],
    ["codecs.ts", codecsFile(model, header)],
    ["index.ts", indexFile(model, header)],
  ]);
}
