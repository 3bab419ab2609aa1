import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (_customerId, rows, ctx) => {
  let customer: { name: string; country: string } | undefined;
  for (const row of rows) {
    if (row.kind === "customer") customer = row;
    else if (!customer) ctx.count("orphans");
    else ctx.emit(row.id, { cents: row.cents, note: row.note, name: customer.name, country: customer.country });
  }
};
