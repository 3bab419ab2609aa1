import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = ({ user }, times, ctx) => {
  let events = 0;
  let visits = 0;
  let previous = -Infinity;
  for (const ts of times) {
    events++;
    if (ts - previous > ctx.params.gap) visits++;
    previous = ts;
  }
  ctx.emit(user, { events, visits });
};
