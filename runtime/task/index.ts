/** Runs one attempt, inside a task process. */
export { placeOf } from "./calls/failures.js";
export type { Delivery, DeliverySplit } from "./delivery-task.js";
export { executeTask } from "./execute-task.js";
export { safePath } from "./outputs/file-names.js";
