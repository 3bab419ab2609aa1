/** S3 answers 404 to the abort of an upload that is gone. SeaweedFS answers 204, so it cannot show this. */
import { expect, test } from "vitest";
import { abortRecorded } from "../../runtime/storage/s3/multipart.js";

const GONE = { name: "NoSuchUpload", $metadata: { httpStatusCode: 404 } };

test.each([
  [
    "is aborted again after its record is deleted, even if a reply was lost",
    [new Error("reset")],
    "abort abort delete abort",
  ],
  ["that was completed costs one abort", [], "abort"],
])("a recorded upload %s", async (_name, failures, expected) => {
  const calls: string[] = [];
  const s3 = {
    getObject: async () => ({ Body: { transformToString: () => '{"Key":"part","UploadId":"1"}' } }),
    deleteObject: async () => calls.push("delete"),
    async abortMultipartUpload() {
      calls.push("abort");
      throw failures.shift() ?? GONE;
    },
  };
  await abortRecorded(s3 as never, "s3://bucket/record");
  expect(calls.join(" ")).toBe(expected);
});
