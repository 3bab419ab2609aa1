/** The ways in which a job is run. Each differs from the plain run in one thing, which is then the likely cause. */
import type { WiredJob } from "../../job/index.js";
import type { Combining } from "./combining.js";

export interface Variation {
  readonly maps?: number;
  readonly reducers?: number;
  readonly combining?: Combining;
  readonly retried?: boolean;
  readonly anotherDay?: boolean;
}

export interface Trial extends Variation {
  readonly name: string;
  /** `who` is the stage in which the difference begins. */
  cause(who: "mapper" | "reducer" | "flow"): string;
}

const MAP_COUNTS = [3, 16];
const REDUCER_COUNTS = [2, 7];

const carriesState = (who: string, from: string): string =>
  `The ${who} carries state from one ${from} to the next, in a variable or in ctx.state, or it depends on ctx.task. ` +
  `Each task sees only some ${from}s, so the result follows how the work is cut.`;

const badCombiner = (): string =>
  "The combiner changes the result. It may run any number of times, on any part of a key's values and on its own " +
  "results, so it must be associative. For a mean, combine { sum, count }, and divide in the reducer.";

const flowFollowsCut = (): string =>
  "A function of the flow carries state from one row to the next or depends on ctx.task, or a fold's merge is not " +
  "associative. Or the flow relies on the order of rows after a shuffle or a join, which is not specified: in collect, " +
  "in distinct, in a reduce without order, or in the ties of top. Give top and reduce an order that leaves no ties.";

/** With `fixedReducers`, their number is left as it is. */
export function trialsFor({ declaration: { shuffle }, flow }: WiredJob, fixedReducers: boolean): Trial[] {
  const reducerCounts = (shuffle || flow?.exchanges.length) && !fixedReducers ? REDUCER_COUNTS : [];
  const combinerTrials: Trial[] = [
    { name: "with the combiner run once", combining: "once", cause: badCombiner },
    { name: "with the combiner run many times", combining: "many", cause: badCombiner },
    { name: "with the combiner run in each of 3 maps", combining: "usual", maps: 3, cause: badCombiner },
  ];
  return [
    {
      name: "a second time",
      cause: (who) =>
        `The ${who} is not deterministic: it uses random numbers or the clock, or something outside that changes. ` +
        "Derive such values from the record, or pass them as parameters.",
    },
    {
      name: "on another day",
      anotherDay: true,
      cause: (who) =>
        `The ${who} depends on the clock, so a retry or a resume can differ. Pass the time as a parameter.`,
    },
    ...MAP_COUNTS.map((maps) => ({
      name: `in ${maps} splits`,
      maps,
      cause: flow ? flowFollowsCut : () => carriesState("mapper", "record"),
    })),
    ...reducerCounts.map((reducers) => ({
      name: `with ${reducers} reducers`,
      reducers,
      cause: flow
        ? flowFollowsCut
        : () => `${carriesState("reducer", "key")} If it must see every key, declare shuffle: { reducers: 1 }.`,
    })),
    ...(shuffle?.combine ? combinerTrials : []),
    {
      name: "with every task retried",
      retried: true,
      cause: (who) =>
        `The ${who} keeps state from one task to the next, in ctx.perProcess, a global or outside the process, or it ` +
        "depends on ctx.task.attempt. Create a task's state in setup, and use it as ctx.state.",
    },
  ];
}
