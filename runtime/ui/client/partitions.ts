/** How evenly the shuffle spread the records. */
import { count, plural, size } from "../../base/display-text.js";
import type { RunDetail } from "../api.js";
import { type Child, element, h } from "./dom.js";
import { card, empty, meter, share, table } from "./widgets.js";

const MAX_LABELLED = 24;
/** A partition stands out when it has this many times the median. */
const OUTLIER_FACTOR = 3;

export function partitionsCard({ partitions, stages }: RunDetail): Child {
  const sizes = partitions.map(({ records }) => records).sort((a, b) => a - b);
  const largest = sizes[sizes.length - 1];
  const median = sizes[(sizes.length - 1) >> 1];
  const largestBytes = partitions.find(({ records }) => records === largest)?.bytes ?? 0;
  const labelled = partitions.length <= MAX_LABELLED;
  const bars = partitions.map(({ index, records, bytes }) =>
    element(
      records > OUTLIER_FACTOR * median ? "div.outlier" : "div",
      { title: `Reducer ${index}: ${plural(records, "record")}, ${size(bytes)}` },
      element("div", { style: `height: ${share(records, largest)}` }),
      labelled && h("span.muted", String(index)),
    ),
  );
  const finished = stages.find(({ name }) => name === "reduce")?.done ?? 0;
  const scope = finished > partitions.length ? `the ${partitions.length} largest of ${count(finished)}: ` : "";
  const summary = `${scope}median ${count(median)}, largest ${plural(largest, "record")} (${size(largestBytes)})`;
  return card("Partition sizes", summary, h(labelled ? "div.bars.labelled" : "div.bars", bars));
}

export function hotKeysCard({ hotKeys, counters }: RunDetail): Child {
  if (hotKeys.length === 0) return card("Hot keys", undefined, empty("No reducer has reported any."));
  const total = counters.REDUCE_INPUT_RECORDS || 1;
  const rows = hotKeys.map(({ key, records }) =>
    h(
      "tr",
      element("td.code.clipped", { title: key }, key),
      h("td", meter(records / hotKeys[0].records, "reduce", "against the hottest key")),
      h("td.number", count(records)),
      h("td.number.muted", `${((100 * records) / total).toFixed(1)}%`),
    ),
  );
  return card("Hot keys", "records that reached the reducers", h("div.hot-keys", table([], rows)));
}
