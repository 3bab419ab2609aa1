const UNITS: Readonly<Record<string, number>> = { "": 1, ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Of a number of milliseconds, or of text such as `"30s"`. Undefined unless it is a positive and finite duration. */
export function millisecondsIn(duration: unknown): number | undefined {
  const match = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d|)$/.exec(String(duration).trim());
  return (match && Number(match[1]) * UNITS[match[2]]) || undefined;
}
