import type { WiredJob } from "../../codec/wiring.js";
import { outputFormatsOf } from "../formats.js";
import { paramsOf } from "../params.js";
import type { SinkCall } from "./messages.js";

export async function callSink(job: WiredJob, call: SinkCall): Promise<void> {
  const { target, commitId, timestamp, parts } = call;
  const { format, options, key, value } = (await outputFormatsOf(job, call.settings))[call.output];
  const ctx = { target, key, value, params: paramsOf(job, call.settings.params) };
  if (call.action === "abort") await format.abort?.(options, ctx);
  else await format.commit?.(options, { ...ctx, commitId, timestamp, parts });
}
