/** Gives each job of a pipeline a digest of its own code, so that an edit to one step leaves the others reusable. */

import { statSync } from "node:fs";
import type { BundleHeader, JobCode } from "../job/index.js";
import { jobCodeOf } from "../ledger/index.js";
import { type Compiled, compileBare } from "./compile.js";
import { filesWithEffects } from "./side-effects.js";

/**
 * A job's code is what its wiring imports, and any other module that acts on shared state as it loads.
 * `whole` is the pipeline, whose compiling began at `startedAt`.
 */
export async function digestJobs(
  { folder, external }: BundleHeader,
  wirings: readonly string[],
  whole: Compiled & { readonly modules: string },
  startedAt: number,
): Promise<JobCode[]> {
  const effects = filesWithEffects(whole.modules).map((file) => `import ${JSON.stringify(`./${file}`)};`);
  const entries = wirings.map((wiring) => `${effects.join("")} export { default } from ${wiring};`);
  const codes = await Promise.all(entries.map((entry) => compileBare(folder, entry, external)));
  // After an edit in the meantime, these may not be the code that will run.
  const isEdited = whole.inputs.some(
    (path) => Math.floor(statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) > startedAt,
  );
  return codes.map((code) => jobCodeOf(isEdited ? whole.code : code, external));
}
