import type { Logger } from "pino";
import type { TaskPool } from "../../pool/index.js";
import type { Link } from "../redis/link.js";
import type { WorkerInfo } from "../redis/presence.js";
import type { TaskQueue } from "../redis/task-queue.js";
import type { Admission } from "./admission.js";

/** What the parts of one worker process share. */
export interface WorkerContext {
  readonly id: string;
  readonly link: Link;
  readonly log: Logger;
  readonly tasks: TaskQueue;
  readonly pool: TaskPool;
  readonly admission: Admission;
  /** Milliseconds of silence after which a worker is taken for dead, and its work is given to others. */
  readonly lease: number;
  /** Milliseconds between heartbeats, and between the checks that make up for lost messages. */
  readonly tick: number;
  /** How many attempts this worker is running. */
  busy(): number;
  /** The live workers, as last seen. They are kept fresh only while this worker has work. */
  peers(): readonly WorkerInfo[];
  refreshPeers(): Promise<void>;
}
