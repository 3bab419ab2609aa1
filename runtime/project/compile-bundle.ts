/** Makes a bundle from source: the slow path of `bundleJob`. */

import { join, relative, sep } from "node:path";
import { fingerprintOf, optionsDigestOf } from "../../dsl/job-model.js";
import { sha256, version } from "../base/index.js";
import { type Bundle, headerLine, PARAMS_DECODER } from "../job/index.js";
import type { Place } from "../plan/index.js";
import { compile } from "./compile.js";
import { type JobFolder, PIPELINE_FILE } from "./folders.js";
import { isStale, writeGenerated } from "./generated-files.js";
import { digestJobs } from "./job-digests.js";
import { findJobFiles, loadGenerator, loadJob, loadPipelineParams } from "./load-job.js";

export async function buildBundle(
  folder: JobFolder,
  place: Place,
): Promise<{ bundle: Bundle; inputs: readonly string[] }> {
  const { path, kind } = folder;
  const jobs = await Promise.all((await findJobFiles(folder)).map((file) => loadJob(file, place)));
  for (const job of jobs.filter(isStale)) await writeGenerated(job);

  const external = [...new Set(jobs.flatMap((job) => job.declaration.external ?? []))];
  const fingerprints = jobs.map((job) => job.fingerprint);
  const wirings = jobs.map((job) =>
    JSON.stringify(`./${relative(path, join(job.generated, "index.ts")).replaceAll(sep, "/")}`),
  );
  const params = kind === "pipeline" ? await loadPipelineParams(path) : undefined;
  const decoder = params && (await loadGenerator()).paramsFile(params, `./${PIPELINE_FILE}`);
  const pipeline = decoder ? `{ ...pipeline, [Symbol.for("${PARAMS_DECODER.description}")]: params }` : "pipeline";
  const entry = [
    decoder ?? "",
    kind === "pipeline" ? `import pipeline from "./${PIPELINE_FILE}";` : "const pipeline = undefined;",
    ...wirings.map((wiring, index) => `import job${index} from ${wiring};`),
    `export default { pipeline: ${pipeline}, jobs: [${jobs.map((_, index) => `job${index}`).join(", ")}] };`,
  ];
  const header = {
    version,
    kind,
    folder: path,
    external,
    fingerprints,
    checkedOptions: jobs.map((job) => optionsDigestOf(job.declaration)),
    params: params && fingerprintOf(params),
  };
  const startedAt = Date.now();
  const whole = await compile(path, entry.join("\n"), { external, firstLine: headerLine(header) });
  const digests = kind === "pipeline" ? await digestJobs(header, wirings, whole, startedAt) : undefined;
  const code = headerLine({ ...header, jobs: digests }) + whole.code.slice(whole.code.indexOf("\n"));
  return { bundle: { code, hash: sha256(code), kind }, inputs: whole.inputs };
}
