/** Adds a job or a flow that runs as it stands: it counts its input's records. */

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { JOB_NAME, JOB_NAME_RULE } from "../../dsl/job.js";
import type { SchemaNode } from "../../dsl/schema-node.js";
import { createFile, findUp, shownPath, UsageError } from "../base/index.js";
import { loadInference } from "../formats/index.js";
import { buildSource } from "./flow-draft.js";
import { FLOW_FILE, JOB_FILE, jobsFolderIn, openFolder, PIPELINE_FILE } from "./folders.js";
import { type GenerateReport, generate } from "./generate.js";
import { TEST_FILE } from "./generated-files.js";
import { loadJob } from "./load-job.js";
import { testOf } from "./test-scaffold.js";

const FLOW_TEST_FILE = "flow.test.ts";
const TEXT_INPUT = "from.text({ key: z.int(), value: z.string() })";

const FUNCTIONS = {
  "mapper.ts": `import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_key, _value, ctx) => {
  ctx.emit("records", 1);
};
`,
  "combiner.ts": `import { sum } from "millrace";
import type { Combiner } from "./generated/types.js";

export const combine: Combiner = (_key, values) => sum(values);
`,
  "reducer.ts": `import { sum } from "millrace";
import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (key, values, ctx) => {
  ctx.emit(key, sum(values));
};
`,
};

function declarationOf(name: string, { source, imports }: DraftedInput): string {
  return `import { ${[...imports, "defineJob", "to"].sort().join(", ")} } from "millrace";
import * as z from "zod";

export default defineJob({
  name: ${JSON.stringify(name)},
  input: ${source.replaceAll("\n", "\n  ")},
  shuffle: { key: z.string(), value: z.int(), combine: true },
  output: to.text({ key: z.string(), value: z.int() }),
});
`;
}

function flowOf(name: string, { source, imports, value }: DraftedInput): string {
  return `import { ${[...imports, "defineFlow", "to"].sort().join(", ")} } from "millrace";
${/\bz\./.test(source) ? 'import * as z from "zod";\n' : ""}
export default defineFlow({
  name: ${JSON.stringify(name)},
  input: ${source.replaceAll("\n", "\n  ")},
  build: ${buildSource(value)},
});
`;
}

/** A bare name goes in the project's jobs/ folder, and a path is taken as it is. */
export function newJobFolder(name: string): string {
  if (/[\\/]/.test(name)) return resolve(name);
  return join(jobsFolderIn(dirname(findUp(process.cwd(), "package.json") ?? resolve("package.json"))), name);
}

export interface NewJobOptions {
  /** The file, folder or glob from which to draft the input's format and schema. */
  readonly from?: string;
  readonly encoding?: string;
  readonly flow?: boolean;
}

export interface NewJobReport extends GenerateReport {
  /** What the draft takes for granted, in sentences. */
  readonly assumptions: readonly string[];
}

interface DraftedInput {
  readonly source: string;
  /** What `source` needs from "millrace". */
  readonly imports: readonly string[];
  readonly value?: SchemaNode;
  readonly assumptions: readonly string[];
}

async function draftedInput({ from, encoding, flow }: NewJobOptions): Promise<DraftedInput> {
  if (from === undefined) {
    if (encoding !== undefined)
      throw new UsageError("--encoding says how to read the file that --from names. Give both.");
    return { source: flow ? "from.text()" : TEXT_INPUT, imports: ["from"], assumptions: [] };
  }
  const { declarationSource, draftInput, importsOf } = await loadInference();
  const draft = await draftInput(from, { encoding, decimals: flow });
  return {
    source: declarationSource(draft),
    imports: importsOf(draft),
    value: draft.value,
    assumptions: draft.assumptions,
  };
}

export async function newJob(folder: string, options: NewJobOptions = {}): Promise<NewJobReport> {
  const name = basename(folder);
  if (!JOB_NAME.test(name)) throw new UsageError(`A job's name must be ${JOB_NAME_RULE}, which "${name}" is not.`);
  if (
    existsSync(folder) &&
    [JOB_FILE, FLOW_FILE, PIPELINE_FILE, ...Object.keys(FUNCTIONS)].some((file) => readdirSync(folder).includes(file))
  ) {
    throw new UsageError(`${shownPath(folder)} already holds a job. Choose another name.`);
  }
  const input = await draftedInput(options);
  const created: string[] = [];
  const create = (file: string, text: string): void => {
    if (createFile(join(folder, file), text)) created.push(join(folder, file));
  };
  const files = options.flow
    ? { [FLOW_FILE]: flowOf(name, input) }
    : { [JOB_FILE]: declarationOf(name, input), ...FUNCTIONS };
  for (const [file, text] of Object.entries(files)) create(file, text);
  const opened = openFolder(folder);
  // The test's example is a whole record, with the fields that the flow does not use.
  const { model } = await loadJob(join(opened.path, opened.file), {}, false);
  const test = await testOf(model, folder);
  if (test) create(options.flow ? FLOW_TEST_FILE : TEST_FILE, test);
  return { ...(await generate([opened])), created, assumptions: input.assumptions };
}
