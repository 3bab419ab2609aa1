/** Throwaway jobs, and generated codecs for any schema. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { transformSync } from "esbuild";
import { afterAll } from "vitest";
import * as z from "zod";
import { from, type JobDeclaration, type ShuffleDeclaration, to } from "../../dsl/index.js";
import { modelOf } from "../../dsl/job-model.js";
import { readSchema } from "../../dsl/read-schema.js";
import * as codec from "../../runtime/api/exports/codec.js";
import { loadBundle } from "../../runtime/job/open-bundle.js";
import { bundleJob } from "../../runtime/project/cached-bundle.js";

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** A folder with these files in it, removed when the test file ends. */
export function makeFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "millrace-test-")));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** The text of a job.ts. `members` is what goes between the braces of `defineJob`, after its name. */
export function jobSource(members: string, preamble = ""): string {
  return `import { defineJob, from, to } from "millrace";
import * as z from "zod";
${preamble}
export default defineJob({ name: "test", ${members} });
`;
}

/** A job's folder, from files such as `{ "job.ts": jobSource("…"), "mapper.ts": "…" }`. Running it generates its code. */
export const makeJob = makeFolder;

/** Makes, bundles and loads a job. */
export async function wireJob(files: Record<string, string>): Promise<codec.WiredJob> {
  return (await loadBundle(await bundleJob(makeJob(files)))).jobs[0];
}

/** The exports of the codecs.ts that is generated for a declaration. */
export async function generatedCodecs(job: JobDeclaration) {
  const { codecsFile } = await import("../../generator/codecs-file.js");
  const { code } = transformSync(codecsFile(modelOf(job), ""), { loader: "ts", format: "cjs" });
  const module = { exports: {} };
  new Function("module", "require", code)(module, (name: string) =>
    name === "millrace/codec" ? codec : { __esModule: true, default: job },
  );
  return module.exports;
}

/** The generated cells codec of a schema. Spread it over `rowSchemaOf(schema, …)` for a format's context. */
export async function codecsFor(schema: z.ZodType): Promise<codec.RowDecoder<unknown> & codec.RowEncoder<unknown>> {
  const written = isWritable(schema) ? schema : z.null();
  const { v1, v3 } = await generatedCodecs({
    name: "test",
    input: from.jsonl({ value: schema }),
    output: to.jsonl({ value: written }),
  });
  return { read: v1.read, write: v3.write };
}

/** The codec of an output's value, whose `read` runs none of zod's checks. */
export async function outputCodecFor(value: z.ZodType): Promise<codec.RowCodec<unknown>> {
  return (await generatedCodecs({ name: "test", input: from.text(), output: to.jsonl({ value }) })).v3;
}

function isWritable(schema: z.ZodType): boolean {
  try {
    return Boolean(readSchema(schema, "V3", "output"));
  } catch {
    return false;
  }
}

export async function shuffleCodecsFor(shuffle: ShuffleDeclaration): Promise<codec.WiredShuffle> {
  const { k2, v2, v2Numbers } = await generatedCodecs({ name: "test", input: from.text(), shuffle, output: to.text() });
  return { key: k2, value: v2, numbers: v2Numbers };
}
