/** Generates, bundles and scaffolds jobs. */
export { bundleJob } from "./cached-bundle.js";
export { fileDeclaring, openFolder, rootsOf, selectFolders } from "./folders.js";
export type { GenerateReport } from "./generate.js";
export { initProject } from "./init.js";
export { loadGenerate, loadNewJob } from "./lazy.js";
export type { NewJobOptions } from "./new-job.js";
export { watchSources } from "./watch.js";
