export { input } from "./input.js";
export { output } from "./output.js";
