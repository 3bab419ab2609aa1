export { lineAt } from "./each-line.js";
export { LineReader } from "./line-reader.js";
export { checkOffsetKey } from "./offset-cell.js";
export { openLines } from "./open.js";
export type { LineOptions, LineSplit } from "./options.js";
export { packsLines, planLines } from "./plan.js";
export { TextBlock } from "./text-block.js";
