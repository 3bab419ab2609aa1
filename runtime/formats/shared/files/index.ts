export { asStored, type ByteStream, openBytes, openStored, readAll, readHead, type StoredFile } from "./bytes.js";
export { type InputFile, type ListContext, listFiles } from "./list.js";
export { packSplits } from "./pack.js";
export { type FileSplit, planFileSplits, type SplitOptions, splitFiles, wholeSplitOf } from "./splits.js";
