/** Generates, bundles and scaffolds jobs. */
export { bundleJob } from "./cached-bundle.js";
export { locateDeclared, requireSameDeclaration } from "./declared.js";
export { codeFolderOf, fileDeclaring, rootsOf, selectFolders, sourceRootOf } from "./folders.js";
export type { GenerateReport } from "./generate.js";
export { type InitOptions, initProject } from "./init.js";
export { loadBuild, loadDecoders, loadGenerate, loadNewJob, loadWatch } from "./lazy.js";
export type { NewJobOptions } from "./new-job.js";
