import { schemeOf, UsageError } from "../base/index.js";
import { localStorage } from "./local.js";
import type { Storage } from "./storage.js";

let s3Storage: Promise<Storage> | undefined;

/** The storage that holds a path. Its driver loads on first use. */
export async function storageFor(path: string): Promise<Storage> {
  const scheme = schemeOf(path);
  switch (scheme) {
    case undefined:
      return localStorage;
    case "s3":
    case "s3a":
      s3Storage ??= import("./s3/s3-storage.js").then((driver) => driver.createS3Storage());
      return s3Storage;
    case "webhdfs":
    case "swebhdfs":
      return (await import("./webhdfs/webhdfs-storage.js")).webHdfsStorage;
    case "http":
    case "https":
      return (await import("./http/http-storage.js")).httpStorage;
    case "hdfs":
      throw new UsageError("Millrace reaches HDFS over HTTP. Write webhdfs://NAMENODE:9870/PATH in place of hdfs://.");
    default:
      throw new UsageError(
        `Millrace cannot read or write files at ${scheme}:// addresses. ` +
          "Give a local path, or an s3://, webhdfs://, swebhdfs://, http:// or https:// URL.",
      );
  }
}
