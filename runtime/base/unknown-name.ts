import { UsageError } from "./errors.js";

/** The error for a name that the job does not declare, with the likeliest one meant. */
export function unknownName(kind: string, given: string, known: readonly string[]): UsageError {
  const nearest = nearestName(given, known);
  const hint = nearest?.isClose ? ` Did you mean "${nearest.name}"?` : "";
  const choices = known.length > 0 ? `It has: ${known.join(", ")}.` : "It has none.";
  return new UsageError(`The job has no ${kind} called ${JSON.stringify(given)}.${hint} ${choices}`);
}

/** Throws `unknownName` for the first key of `given` that is not known. */
export function refuseUnknownNames(kind: string, given: object, known: readonly string[]): void {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName(kind, unknown, known);
}

/** The name that is fewest edits from `given`, and whether those are few enough for a slip of the hand. */
export function nearestName(given: string, known: Iterable<string>): { name: string; isClose: boolean } | undefined {
  const distances = [...known].map((name) => ({ name, edits: editDistance(name.toLowerCase(), given.toLowerCase()) }));
  const [nearest] = distances.sort((left, right) => left.edits - right.edits);
  return nearest && { name: nearest.name, isClose: nearest.edits <= Math.max(2, nearest.name.length / 3) };
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    const next = [line + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = row[column] + (from[line] === to[column] ? 0 : 1);
      next.push(Math.min(replace, row[column + 1] + 1, next[column] + 1));
    }
    row = next;
  }
  return row[to.length];
}
