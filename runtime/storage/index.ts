/** One interface over local disk, S3, WebHDFS and HTTP. */
export { isTransientStatus } from "./connection.js";
export { type HttpRequest, parseUrl, sendAndRead, type WholeReply } from "./http/request.js";
export { localStorage, readFully, writeFully } from "./local.js";
export { loadOptional } from "./optional.js";
export type { Block, FileInfo, ReadableFile, Storage } from "./storage.js";
export { storageFor } from "./storage-for.js";
export { isSameVersion } from "./version.js";
