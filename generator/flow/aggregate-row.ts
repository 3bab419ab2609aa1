/** Code for a row that reaches an aggregate: it becomes a partial result of its group. */

import { columnOf } from "../../dsl/columns.js";
import type { FlowColumn, OperatorOf } from "../../dsl/flow/graph.js";
import { columnsAggregated, type Exchange } from "../../dsl/flow/layout.js";
import { isIdentifier } from "../../dsl/schema-node.js";
import { addsInPlace } from "./exchanges.js";
import { asFloat, partialOf } from "./partial-aggregates.js";
import { filled, isPresent, objectOf, type RowSlot, type Variables, valueIn } from "./slots.js";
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
  const emit = (): string => code.emit(groups, filled(key, scope), code.state(groups, state));
  if (code.isAsync || !addsInPlace(shapes[groups.id])) return [...statements, emit(), ...distinct, ...ranked];
  const partials = code.constant(`partials${groups.id}`, `task.partials(${groups.id})`);
  const direct = inPlace(
    code,
    groups,
    code.batch?.hoist(`direct${groups.id}`, `present(${partials})`) ?? partials,
    scope,
    state,
  );
  const own = code.batch ? direct : [`if (${partials} === undefined) ${emit()}`, "else {", ...direct, "}"];
  return [...statements, ...own, ...distinct, ...ranked];
}

function inPlace(
  code: StageWriter,
  { id }: Exchange,
  partials: string,
  scope: Variables,
  given: Readonly<Record<string, string | undefined>>,
): string[] {
  const { key, grouped, state = [] } = code.parts.shapes[id];
  const [numbers, at, pair] = ["numbers", "at", "pair"].map((name) => code.names.claim(name));
  const put = [
    `const ${numbers} = ${partials}.numbers, ${at} = ${state.length} * ${partials}.count;`,
    ...state.map(({ name, empty }, index) => `${numbers}[${at} + ${index}] = ${given[name] ?? empty}; // ${name}`),
  ];
  const write = [`codecs.exchange${id}Key.write(${partials}.begin(), ${filled(key, scope)});`, `${partials}.end();`];
  const parts = key.filter(({ column }) => column).map((slot) => comparable(slot, slot.fill(scope)));
  // A quantile's values share the batch, and their keys are not kept.
  if (grouped < key.length || !parts.every((part) => part !== undefined)) return [...put, ...write];
  const kept = parts.map((_, index) => code.constant(`keys${id}_${index}`, "[] as unknown[]"));
  const hash = parts.reduce((before, part) => `${part.hash}(${before}, ${part.value})`, "0");
  const isSame = [`${pair} >= 0`, ...parts.map(({ value }, index) => `${kept[index]}[${pair}] === ${value}`)];
  const keep = parts.map(({ value }, index) => `${kept[index]}[${partials}.count] = ${value};`);
  return [
    ...put,
    `const ${pair} = ${partials}.looksForRepeats ? ${partials}.likelyPair(${hash}) : -1;`,
    `if (${isSame.join(" && ")}) {`,
    `add${id}(${numbers}, ${state.length} * ${pair}, ${numbers}, ${at});`,
    `${partials}.repeated();`,
    "} else {",
    ...(keep.length > 0 ? [`if (${partials}.looksForRepeats) {`, ...keep, "}"] : []),
    ...write,
    "}",
  ];
}

/** A part of a key as a value that `===` compares, and the function that hashes it. Undefined for a nested one. */
function comparable({ tree: { root } }: RowSlot, given: string): { value: string; hash: string } | undefined {
  const { type, mayBeEmpty } = columnOf(root, "");
  const value = isIdentifier(given) ? given : `(${given})`;
  if (type === "date") return { value: `${value}${mayBeEmpty ? "?" : ""}.getTime()`, hash: "hashNumber" };
  if (type === "string") return { value, hash: "hashText" };
  return ["int", "float", "boolean"].includes(type) ? { value, hash: "hashNumber" } : undefined;
}
