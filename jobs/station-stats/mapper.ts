import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_offset, { station, celsius }, ctx) => {
  const tenths = Math.round(celsius * 10);
  ctx.emit(station, { count: 1, min: tenths, max: tenths, sum: tenths });
};
