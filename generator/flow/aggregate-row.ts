/** Code for a row that reaches an aggregate: it becomes a partial result of its group. */

import type { FlowColumn, OperatorOf } from "../../dsl/flow/graph.js";
import { columnsAggregated, type Exchange } from "../../dsl/flow/layout.js";
import { addPartial } from "./add-partial.js";
import { asFloat, partialOf } from "./partial-aggregates.js";
import { filled, isPresent, valueIn } from "./slots.js";
import type { Position, StageWriter } from "./stage-writer.js";

export function aggregateRow(
  code: StageWriter,
  operator: OperatorOf<"aggregate">,
  { scope, skip }: Position,
): string[] {
  const { layout, shapes } = code.parts;
  const groups = layout.exchangeOf(operator, "groups");
  const { key } = shapes[groups.id];
  const statements: string[] = [];
  const state: Record<string, string | undefined> = {};
  for (const aggregate of operator.aggregates) {
    const { of, call } = aggregate;
    const value = call ? code.names.claim("folded") : of ? valueIn(scope, of) : "";
    if (call) {
      const checked = `${value} = codecs.result${call.id}(${code.invocation(call, scope)});`;
      statements.push(
        `let ${value}: ReturnType<typeof codecs.result${call.id}>;`,
        ...code.guarded(call, checked, skip),
      );
    }
    const present = of && isPresent(of, value);
    for (const { name, ofRow, empty } of partialOf(aggregate, operator).slots) {
      state[name] = ofRow && (present ? `${present} ? ${ofRow(value)} : ${empty}` : ofRow(value));
    }
  }
  const ifPresent = (column: FlowColumn, body: string[]): string[] => {
    const present = isPresent(column, valueIn(scope, column));
    return present ? [`if (${present}) {`, ...body, "}"] : body;
  };
  const fills = ({ id }: Exchange, own: Readonly<Record<string, string>> = {}): string[] =>
    shapes[id].key.map((slot) => (Object.hasOwn(own, slot.name) ? own[slot.name] : slot.fill(scope)));
  if (layout.alreadyGrouped.has(operator)) {
    const [held, own] = [`group${operator.id}`, code.state(groups, state)];
    const merged = `merge${groups.id}(${held}?.state ?? ${code.state(groups, {})}, ${own})`;
    return [...statements, `${held} = { key: ${filled(key, scope)}, state: ${merged} };`];
  }
  const distinct = columnsAggregated(operator, "countDistinct").flatMap((column) => {
    const exchange = layout.exchangeOf(operator, "distinct", column);
    return ifPresent(column, addPartial(code, exchange, fills(exchange), {}));
  });
  const ranked = columnsAggregated(operator, "quantile").flatMap((column, at) => {
    const own = { part: String(at + 1), ranked: asFloat(column, valueIn(scope, column)) };
    return ifPresent(column, addPartial(code, groups, fills(groups, own), { weight: "1" }));
  });
  return [...statements, ...addPartial(code, groups, fills(groups), state), ...distinct, ...ranked];
}
