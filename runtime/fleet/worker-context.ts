import type { Logger } from "pino";
import type { TaskPool } from "../tasks/pool/pool.js";
import type { Admission } from "./admission.js";
import type { Link } from "./link.js";
import type { WorkerInfo } from "./presence.js";
import type { TaskQueue } from "./task-queue.js";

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
