/** Remembers where each declaration was made, so that an imported job leads back to its source. */
const traces = new WeakMap<object, { stack?: string }>();

export function noteWhereDeclared<Declaration extends object>(declaration: Declaration): Declaration {
  const trace = {};
  Error.captureStackTrace(trace, noteWhereDeclared);
  // The declaration has not been checked yet, and may be anything.
  traces.set(Object(declaration), trace);
  return declaration;
}

/** The paths or URLs of the files that were running when it was declared, the innermost first. */
export function filesDeclaring(declaration: object): string[] {
  const frames = (traces.get(declaration)?.stack ?? "").matchAll(
    /(?:at |\()((?:file:|\/|[A-Za-z]:[\\/]).*):\d+:\d+\)?$/gm,
  );
  return [...frames].map(([, file]) => file);
}
