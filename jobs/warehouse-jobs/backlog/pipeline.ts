import { definePipeline } from "millrace";
import largest from "./largest/job.js";
import unshipped from "./unshipped/job.js";

/** The 20 largest machinery orders that had yet to ship on a given day. */
export default definePipeline({
  name: "backlog",
  inputs: ["customer", "lineitem", "orders"],
  async run(p) {
    const { customer, lineitem, orders } = p.inputs;
    const candidates = await p.step("unshipped", unshipped, { inputs: { orders, lineitem }, side: { customer } });
    return p.step("largest", largest, { input: candidates.output });
  },
});
