import { outputFormatsOf, paramsOf, type WiredJob } from "../job/index.js";
import type { SinkCall } from "../pool/index.js";

export async function callSink(job: WiredJob, call: SinkCall): Promise<void> {
  const { target, commitId, timestamp, parts } = call;
  const { format, options, key, value } = (await outputFormatsOf(job, call.settings))[call.output];
  const ctx = { target, key, value, params: paramsOf(job, call.settings.params) };
  if (call.action === "abort") await format.abort?.(options, ctx);
  else await format.commit?.(options, { ...ctx, commitId, timestamp, parts });
}
