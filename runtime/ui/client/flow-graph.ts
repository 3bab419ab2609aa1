/** A flow's stages from top to bottom. Each edge is a row above the stage that reads it, with a line from its source. */
import { plural, size } from "../../base/display-text.js";
import { describeJoin, describeStagesDone } from "../../ledger/flow-text.js";
import type { EdgeReport, FlowStageReport, StageReport } from "../../ledger/report.js";
import type { RunDetail } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { logsLink } from "./route.js";
import { card, meter, stageTime, tasksDone } from "./widgets.js";

const LANE_PIXELS = 12;
const USES: Readonly<Record<EdgeReport["use"], string>> = {
  rows: "",
  table: ", held in memory",
  filter: ", as a Bloom filter",
};

/** The rows of the grid that a stage's outgoing edges pass. */
interface Trunk {
  readonly start: number;
  readonly ends: number[];
}

export function flowGraph(run: RunDetail): Child {
  const rows: Child[] = [];
  const trunks = new Map<string | undefined, Trunk>();
  const add = (selector: string, ...content: Child[]): number =>
    rows.push(element(selector, { style: `grid-row: ${rows.length + 1}` }, content));
  for (const stage of run.stages) {
    const flow = stage.flow as FlowStageReport;
    for (const edge of flow.from) {
      const row = add("div.edge", `from ${edge.stage ?? "the input"}: `, h("strong", amount(edge)), USES[edge.use]);
      trunks.get(edge.stage)?.ends.push(row);
    }
    const start = add(`div.node.${stage.waiting ? "later" : stage.name}`, node(run, stage, flow));
    trunks.set(flow.id, { start, ends: [] });
  }
  return card("Stages", `${describeStagesDone(run.stages)} done`, h("div.graph", rows, lines([...trunks.values()])));
}

function node(run: RunDetail, stage: StageReport, { id, label, joins, outputs }: FlowStageReport): Child {
  const logs = element("a.code", { href: logsLink(run.key, `${run.step?.prefix ?? ""}${id}-`) }, id);
  const progress = stage.waiting ? "not started" : [tasksDone(stage), stageTime(run, stage)].filter(Boolean).join(", ");
  return [
    h("div.spread", h("span", logs, " ", label), h("span.muted.whole", progress)),
    !stage.waiting && stage.fraction < 1 && meter(stage.fraction, stage.name, id),
    joins.map((join) => h("p.join", describeJoin(join))),
    outputs.map((output) => h("p.muted", `to ${output.name}: `, h("strong", amount(output)))),
  ];
}

function amount({ records, bytes }: Pick<EdgeReport, "records" | "bytes">): string {
  return `${plural(records, "row")}, ${size(bytes)}`;
}

/** Each trunk takes the innermost lane that is free for its whole length. */
function lines(trunks: readonly Trunk[]): Child {
  const takenUntil: number[] = [];
  return trunks.map(({ start, ends }) => {
    const lane = [...takenUntil, 0].findIndex((row) => row < start);
    takenUntil[lane] = Math.max(start, ...ends);
    const width = `width: ${LANE_PIXELS * (lane + 1)}px`;
    return ends.map((end) => element("div.line", { style: `grid-row: ${start} / ${end + 1}; ${width}` }));
  });
}
