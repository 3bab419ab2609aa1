import { definePipeline } from "millrace";
import * as z from "zod";
import iterate from "./iterate/job.js";
import links from "./links/job.js";
import ranks from "./ranks/job.js";

/** Reads lines of `from<TAB>to`, and writes each page's rank, highest first. The ranks add up to 1. */
export default definePipeline({
  name: "page-rank",
  params: z.object({
    damping: z.number().min(0).max(1).default(0.85),
    /** The loop ends when no rank moves by more than this part of the average rank. */
    tolerance: z.number().positive().default(1e-4),
    maxRounds: z.int().positive().default(100),
  }),
  async run(p) {
    const { damping, tolerance, maxRounds } = p.params;
    const graph = await p.step("links", links, { input: p.input });
    const pages = graph.output.records;
    let current = graph.output;
    let stranded = graph.counters.stranded;
    for (let round = 1; round <= maxRounds; round++) {
      const params = { damping, tolerance, shared: stranded / Math.max(1, pages) };
      const next = await p.step(`round-${round}`, iterate, { input: current, params });
      await p.discard(current);
      current = next.output;
      stranded = next.counters.stranded;
      if (next.counters.moved === 0) break;
    }
    return p.step("ranks", ranks, { input: current, params: { pages } });
  },
});
