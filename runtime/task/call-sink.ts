import { givenParams, outputFormatsOf, paramsOf, storeParams, type WiredJob } from "../job/index.js";
import type { SinkCall } from "../pool/index.js";

export async function callSink(job: WiredJob, call: SinkCall): Promise<void> {
  const { target, commitId, timestamp, parts } = call;
  const { format, options, key, value } = (await outputFormatsOf(job, {}))[call.output];
  const ctx = { target, key, value, params: paramsOf(job, storeParams(job, givenParams(call.params))) };
  if (call.action === "abort") await format.abort?.(options, ctx);
  else await format.commit?.(options, { ...ctx, commitId, timestamp, parts });
}
