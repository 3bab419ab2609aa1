/** Some S3-compatible servers accept `If-None-Match: *` and ignore it, so that two rivals would both win. */
import { randomUUID } from "node:crypto";
import type { S3 } from "@aws-sdk/client-s3";
import { childOf, UsageError } from "../../base/index.js";
import { addressOf, ignoring, request } from "./client.js";

/** Throws unless the server refuses to create an object twice. The object lies in `folder`, where we may write. */
export async function proveCreateIfAbsent(s3: S3, folder: string): Promise<void> {
  const probe = addressOf(childOf(folder, `.millrace-probe-${randomUUID()}`));
  const create = (): Promise<"created" | "refused" | "unsupported"> =>
    request(folder, async () => {
      const put = s3.putObject({ ...probe, Body: Buffer.alloc(0), IfNoneMatch: "*" });
      const answer = put.then(() => "created" as const, ignoring(412)).then((created) => created ?? "refused");
      return (await answer.catch(ignoring(501))) ?? "unsupported";
    });
  await create();
  const second = await create().finally(() => request(folder, () => s3.deleteObject(probe)));
  if (second === "refused") return;
  throw new UsageError(
    `The server of s3://${probe.Bucket} does not honour "If-None-Match: *", so two attempts of a task could both ` +
      "count. Upgrade the server, or put the output and the work directory elsewhere. Input can stay there.",
  );
}
