// These bring in the compiler, which takes long to load.
export const loadGenerate = () => import("./generate.js");
export const loadNewJob = () => import("./new-job.js");
export const loadBuild = () => import("./build.js");
export const loadDecoders = () => import("./decoders.js");
export const loadWatch = () => import("./watch.js");
