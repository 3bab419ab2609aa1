import { noteWhereDeclared } from "./declared-at.js";
import type { JobDeclaration } from "./job.js";
import type { Mistakes } from "./mistakes.js";
import type { Output } from "./ports.js";
import { afterTransforms } from "./read-schema.js";

/** Declares a job. Make the result the default export of its `job.ts`. */
export function defineJob<const Job extends JobDeclaration>(job: Job & NoInfer<Mistakes<Job>>): Job {
  const { shuffle, output, outputs } = job;
  const named = Object.entries(outputs ?? {}).map(([name, port]) => [name, emitted(port)]);
  return noteWhereDeclared({
    ...job,
    ...(shuffle && { shuffle: emitted(shuffle) }),
    ...(output && { output: emitted(output) }),
    ...(named.length > 0 && { outputs: Object.fromEntries(named) }),
  });
}

/** What a job emits has been through its transforms already. Anything but a pair of schemas is left to be refused. */
function emitted<Pair extends Pick<Output, "key" | "value">>(pair: Pair): Pair {
  return pair?.key && pair.value
    ? { ...pair, key: afterTransforms(pair.key), value: afterTransforms(pair.value) }
    : pair;
}
