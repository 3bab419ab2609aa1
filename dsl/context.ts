export interface Emitter<Key, Value> {
  readonly emit: (key: Key, value: Value) => void;
}

/** A side input's pairs. It can be read any number of times. */
export interface SideInput<Key, Value> extends AsyncIterable<[Key, Value]> {
  /** Every pair; of equal keys, the last wins. Dates, bytes and objects are equal if their contents are. */
  toMap(): Promise<Map<Key, Value>>;
}

/** One group's values, in key order and then in input order. They stream, and can be read once. */
export interface Values<Key, Value> extends Iterable<Value> {
  /** Each value with its whole key, of which `groupBy` names only a part. */
  entries(): Iterable<[Key, Value]>;
}

export interface TaskInfo {
  /** Such as `m-00003`. */
  readonly id: string;
  readonly index: number;
  /** Counts from 1. */
  readonly attempt: number;
}

/** What is particular to one job in its contexts. The generated `types.ts` fills it in. */
export interface JobTypes {
  readonly params: unknown;
  readonly env: unknown;
  readonly counter: string;
  /** A `SideInput` by name. */
  readonly side: unknown;
  /** An `Emitter` by name. */
  readonly outputs: unknown;
  /** K3 and V3. */
  readonly outputKey: unknown;
  readonly outputValue: unknown;
}

/** What `setup` gets. */
export interface SetupContext<Job extends JobTypes> {
  readonly params: Job["params"];
  /** Read where the task runs, and never stored. */
  readonly env: Job["env"];
  readonly side: Job["side"];
  readonly task: TaskInfo;
  /** Aborts when the task fails or is stopped. */
  readonly signal: AbortSignal;
  readonly count: (counter: Job["counter"], by?: number) => void;
  /** Shows a line of text with the task's progress, and tells the timeout that the task is alive. */
  readonly status: (text: string) => void;
  /** Makes something costly, such as a model or a pool, once for all the job's tasks that this process runs. */
  readonly perProcess: <Value>(name: string, make: () => Value | Promise<Value>) => Promise<Value>;
}

/** What `reduce` and its `cleanup` get. */
export interface JobContext<Job extends JobTypes, Key, Value, State> extends SetupContext<Job>, Emitter<Key, Value> {
  /** What `setup` returned. */
  readonly state: State;
  readonly outputs: Job["outputs"];
  /** A file of the main output: `file("a")` is `a-r-00000`, and `file("a", "part")` is `a/part-r-00000`. */
  readonly file: (name: string, ...more: string[]) => Emitter<Job["outputKey"], Job["outputValue"]>;
  /** Ends this call, and makes its record or group a bad record. Write `return ctx.reject(…)` for types to narrow. */
  readonly reject: (reason: string) => never;
}

export interface Source {
  readonly path: string;
  readonly start: number;
  readonly length: number;
}

/** What `map` and its `cleanup` get. */
export interface MapContext<Job extends JobTypes, Key, Value, State> extends JobContext<Job, Key, Value, State> {
  /** The split that this record is from. */
  readonly source: Source;
}
