import type { CustomersMapper } from "../generated/types.js";

export const map: CustomersMapper = (_offset, { id, name, country }, ctx) => {
  ctx.emit(id, { kind: "customer", name, country });
};
