/** Moves pairs from mappers to reducers. */
export { Fuse } from "./fuse.js";
export { mix } from "./key-bytes.js";
export { openMapSide } from "./map/map-side.js";
export { shuffleBytesOf, Workspace } from "./memory.js";
export { fetchPartition } from "./reduce/fetch.js";
export { Groups } from "./reduce/groups.js";
export { HotKeys } from "./reduce/hot-keys.js";
export { Sorter } from "./reduce/sorter.js";
export { ScratchFile } from "./scratch-file.js";
