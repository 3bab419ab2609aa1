/** What running a job needs of its source. Light to import: esbuild and the generator load only when they must. */
export { type Bundle, type Instance, loadBundle, openBundle } from "./bundle.js";
export { bundleJob } from "./bundle-job.js";
export { packageRoot, version } from "./package-info.js";
