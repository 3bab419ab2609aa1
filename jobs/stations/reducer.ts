import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (station, contents, ctx) => {
  const file = ctx.file(station);
  for (const content of contents) file.emit(null, content);
};
