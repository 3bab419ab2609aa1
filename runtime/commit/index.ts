/** Claims output folders, and makes a finished output visible. */
export { claimFolders, folderWithoutClaim, heartbeatPaths } from "./claim.js";
export { prepareCommit } from "./commit.js";
export { restaged } from "./kept-parts.js";
export { isWorthResuming, prune } from "./prune.js";
export { releaseClaims, type Sinks, settle, sweep } from "./settle.js";
export { sinksOn } from "./sinks.js";
export { cancelRun, giveUp, haltRun, isOpen, restart, withSinks } from "./steering.js";
export type { ListedFile, Success } from "./success-file.js";
export { takeTurn } from "./turns.js";
