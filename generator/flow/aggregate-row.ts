/** Code for a row that reaches an aggregate: it becomes a partial result of its group. */

import type { FlowColumn, OperatorOf } from "../../dsl/flow/graph.js";
import { columnsAggregated, type Exchange } from "../../dsl/flow/layout.js";
import { addsInPlace } from "./exchanges.js";
import { asFloat, partialOf } from "./partial-aggregates.js";
import { filled, isPresent, objectOf, valueIn } from "./slots.js";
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
  const ifPresent = (column: FlowColumn, statement: string): string => {
    const present = isPresent(column, valueIn(scope, column));
    return present ? `if (${present}) ${statement}` : statement;
  };
  const distinct = columnsAggregated(operator, "countDistinct").map((column) => {
    const exchange = layout.exchangeOf(operator, "distinct", column);
    return ifPresent(column, code.emit(exchange, filled(shapes[exchange.id].key, scope), "{}"));
  });
  const ranked = columnsAggregated(operator, "quantile").map((column, at) => {
    const own: Record<string, string> = { part: String(at + 1), ranked: asFloat(column, valueIn(scope, column)) };
    const whole = objectOf(key.map((slot) => [slot.name, own[slot.name] ?? slot.fill(scope)]));
    return ifPresent(column, code.emit(groups, whole, code.state(groups, { weight: "1" })));
  });
  if (layout.alreadyGrouped.has(operator)) {
    const [held, own] = [`group${operator.id}`, code.state(groups, state)];
    const merged = `merge${groups.id}(${held}?.state ?? ${code.state(groups, {})}, ${own})`;
    return [...statements, `${held} = { key: ${filled(key, scope)}, state: ${merged} };`];
  }
  const own =
    code.isBatch && addsInPlace(shapes[groups.id])
      ? inPlace(code, groups, filled(key, scope), state)
      : [code.emit(groups, filled(key, scope), code.state(groups, state))];
  return [...statements, ...own, ...distinct, ...ranked];
}

function inPlace(
  code: StageWriter,
  { id }: Exchange,
  key: string,
  given: Readonly<Record<string, string | undefined>>,
): string[] {
  const { state = [] } = code.parts.shapes[id];
  const partials = code.constant(`partials${id}`, `task.partials(${id})`);
  const [numbers, at] = [code.names.claim("numbers"), code.names.claim("at")];
  return [
    `codecs.exchange${id}Key.write(${partials}.begin(), ${key});`,
    `const ${numbers} = ${partials}.numbers, ${at} = ${state.length} * ${partials}.count;`,
    ...state.map(({ name, empty }, index) => `${numbers}[${at} + ${index}] = ${given[name] ?? empty}; // ${name}`),
    `${partials}.end();`,
  ];
}
