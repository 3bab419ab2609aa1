/** What `ctx.perProcess` keeps. Tasks share it only if they have the same job, parameters and side inputs. */
import type { JobTypes, SetupContext } from "../../dsl/context.js";

export type PerProcess = SetupContext<JobTypes>["perProcess"];

/** By job. Only its latest values are kept, so that those of a pipeline's steps do not pile up. */
const kept = new Map<string | undefined, { readonly given?: string; readonly values: Map<string, Promise<unknown>> }>();

export function perProcessOf(job: string | undefined, settings: unknown): PerProcess {
  const given = job === undefined ? undefined : JSON.stringify(settings);
  const values =
    (given && kept.get(job)?.given === given && kept.get(job)?.values) || new Map<string, Promise<unknown>>();
  kept.set(job, { given, values });
  return <Value>(name: string, make: () => Value | Promise<Value>): Promise<Value> => {
    if (!values.has(name)) {
      const making = Promise.resolve().then(make);
      making.catch(() => values.delete(name));
      values.set(name, making);
    }
    return values.get(name) as Promise<Value>;
  };
}
