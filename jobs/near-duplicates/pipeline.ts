import { definePipeline } from "millrace";
import * as z from "zod";
import pairs from "./pairs/flow.js";
import spread from "./spread/flow.js";

/** Reads JSON lines of `{ id, text }`. Writes each document that has a near copy, with the least id of its group. */
export default definePipeline({
  name: "near-duplicates",
  params: z.object({ threshold: z.number().min(0).max(1).default(0.7) }),
  async run(p) {
    const found = await p.step("pairs", pairs, { input: p.input, params: p.params });
    for (let round = 1, groups = found.output; ; round++) {
      const step = await p.step(`round-${round}`, spread, { inputs: { groups, links: found.outputs.links } });
      if (step.outputs.moved.records === 0) return step;
      await Promise.all([p.discard(groups), p.discard(step.outputs.moved)]);
      groups = step.output;
    }
  },
});
