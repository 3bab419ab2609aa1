/** Works back from a flow's outputs to the columns that each operator must pass on. */
import type { FlowCall, FlowColumn, FlowGraph, Operator, OperatorOf, RowFields } from "../../dsl/flow/graph.js";
import type { Side } from "../../dsl/flow/layout.js";
import { fieldsUsedBy } from "./function-fields.js";

export class UsedColumns {
  private readonly after = new Map<Operator, Set<FlowColumn>>();
  private readonly rows = new Map<FlowCall, RowFields>();

  /** Without `prunes`, a function gets every field of its row. */
  constructor(
    graph: FlowGraph,
    private readonly prunes: boolean,
  ) {
    for (const operator of graph.operators) this.after.set(operator, new Set());
    for (const operator of graph.operators.toReversed()) {
      for (const [side, source] of operator.sources.entries()) {
        for (const column of this.before(operator, side as Side)) this.of(source).add(column);
      }
    }
  }

  /** The columns of an operator's result that anything uses. */
  of(operator: Operator): Set<FlowColumn> {
    return this.after.get(operator) as Set<FlowColumn>;
  }

  /** The fields that a function can read. */
  rowOf(call: FlowCall): RowFields {
    let row = this.rows.get(call);
    if (!row) {
      const used = this.prunes ? fieldsUsedBy(call.fn) : undefined;
      row = new Map([...call.row].filter(([name]) => used?.has(name) ?? true));
      this.rows.set(call, row);
    }
    return row;
  }

  /** The columns of one source that a join or a union passes on. */
  passedOn(operator: OperatorOf<"join" | "union">, side: Side): FlowColumn[] {
    return operator.columns.flatMap(({ column, from }) => (this.of(operator).has(column) ? (from[side] ?? []) : []));
  }

  private before(operator: Operator, side: Side): FlowColumn[] {
    const after = [...this.of(operator)];
    const ordered = "order" in operator ? operator.order.map(({ column }) => column) : [];
    switch (operator.kind) {
      case "read":
        return [];
      case "where":
        return [...after, ...operator.tests.map(({ column }) => column)];
      case "call": {
        const made = new Set(operator.call.made.values());
        return [...after.filter((column) => !made.has(column)), ...this.rowOf(operator.call).values()];
      }
      case "union":
        return this.passedOn(operator, side);
      case "join":
        return [...this.passedOn(operator, side), ...operator.keys.flatMap(({ from }) => from[side] ?? [])];
      case "aggregate":
        return [
          ...operator.keys,
          ...operator.aggregates.flatMap(({ of, call }) => (call ? [...this.rowOf(call).values()] : (of ?? []))),
        ];
      case "first":
        return [...after, ...operator.keys, ...ordered];
      case "sort":
        return [...after, ...ordered];
      case "reduce":
        return [...operator.call.row.values()];
      case "write":
        return [
          ...(operator.key ? [operator.key] : []),
          ...("id" in operator.value ? [operator.value] : operator.value.values()),
        ];
    }
  }
}
