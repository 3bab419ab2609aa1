/** Moves this process's clock, so that a job that reads only the day or the year shows it too. */

/** Changes every field of a date, and the day of the week. */
const SHIFT_MS = (((400 * 24 + 13) * 60 + 31) * 60 + 17) * 1000 + 1;

export async function onAnotherDay<Result>(action: () => Promise<Result>): Promise<Result> {
  const RealDate = Date;
  const now = (): number => RealDate.now() + SHIFT_MS;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, given, type) => Reflect.construct(target, given.length > 0 ? given : [now()], type),
    get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
  });
  try {
    return await action();
  } finally {
    globalThis.Date = RealDate;
  }
}
