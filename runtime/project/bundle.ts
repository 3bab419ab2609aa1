/** A bundle is one ES module whose first line is a comment that says how to load it. */
import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { fingerprintOf, modelOf } from "../../dsl/job-model.js";
import type { WiredJob } from "../codec/wiring.js";
import { MillraceError } from "../errors.js";
import { sha256 } from "./files.js";
import { importLinked } from "./link.js";
import { version } from "./package-info.js";

const HEADER_START = "// millrace bundle ";

export interface Bundle {
  readonly code: string;
  /** The SHA-256 of `code`, in hex. */
  readonly hash: string;
  readonly kind: "job" | "pipeline";
}

export interface BundleHeader {
  readonly version: string;
  readonly kind: Bundle["kind"];
  readonly folder: string;
  /** Packages that were left out, beside `millrace` and `zod`. */
  readonly external: readonly string[];
  /** Of each job, as its code was generated. */
  readonly fingerprints: readonly string[];
}

export interface LoadedPipeline {
  /** The default export of pipeline.ts. */
  readonly pipeline: unknown;
  /** Each job that it imports. A job's `declaration` is the very object that the pipeline holds. */
  readonly jobs: readonly WiredJob[];
}

export interface LoadOptions {
  /** Gives the job's modules fresh variables. */
  readonly anew?: boolean;
}

export function headerLine(header: BundleHeader): string {
  return (
    HEADER_START + JSON.stringify(header).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`)
  );
}

/** `source` is a bundle's code, or the absolute path of a file that holds it. */
export async function loadBundle(source: string, hash: string, options?: LoadOptions): Promise<WiredJob> {
  return (await load(source, hash, "job", options)) as WiredJob;
}

export async function loadPipelineBundle(source: string, hash: string, options?: LoadOptions): Promise<LoadedPipeline> {
  return (await load(source, hash, "pipeline", options)) as LoadedPipeline;
}

async function load(source: string, hash: string, kind: Bundle["kind"], options?: LoadOptions): Promise<unknown> {
  const code = !source.startsWith(HEADER_START) && isAbsolute(source) ? readFileSync(source, "utf8") : source;
  if (sha256(code) !== hash) throw new MillraceError(`The job's bundle is damaged: its hash is not ${hash}.`);
  const header: BundleHeader = JSON.parse(code.slice(HEADER_START.length, code.indexOf("\n")));
  if (header.version !== version) {
    throw new MillraceError(
      `The job was bundled by Millrace ${header.version}, but this is ${version}. Use one version everywhere.`,
    );
  }
  if (header.kind !== kind) throw new MillraceError(`${header.folder} is a ${header.kind}, not a ${kind}.`);
  const loaded = await importLinked(code, header.folder, header.external, options?.anew);
  const jobs = kind === "job" ? [loaded as WiredJob] : (loaded as LoadedPipeline).jobs;
  for (const [index, { declaration }] of jobs.entries()) {
    if (fingerprintOf(modelOf(declaration)) === header.fingerprints[index]) continue;
    throw new MillraceError(
      `Job "${declaration.name}" declares other schemas here than when its code was generated. ` +
        "Run `millrace generate`, and keep its schemas from depending on the environment.",
    );
  }
  return loaded;
}
