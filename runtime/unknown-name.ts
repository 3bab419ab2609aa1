import { UsageError } from "./errors.js";

/** The error for a name that the job does not declare, with the likeliest one meant. */
export function unknownName(kind: string, given: string, known: readonly string[]): UsageError {
  const distance = (name: string): number => editDistance(name.toLowerCase(), given.toLowerCase());
  const [nearest] = known.toSorted((left, right) => distance(left) - distance(right));
  const close = nearest !== undefined && distance(nearest) <= Math.max(2, nearest.length / 3);
  const hint = close ? ` Did you mean "${nearest}"?` : "";
  const choices = known.length > 0 ? `It has: ${known.join(", ")}.` : "It has none.";
  return new UsageError(`The job has no ${kind} called ${JSON.stringify(given)}.${hint} ${choices}`);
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
