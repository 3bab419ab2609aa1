/** Remembers where each declaration was made, so that an imported job leads back to its source or its built bundle. */
interface Trace {
  stack?: string;
  module?: string;
}

const traces = new WeakMap<object, Trace>();

export function noteWhereDeclared<Declaration extends object>(declaration: Declaration): Declaration {
  const trace: Trace = { module: runningModule() };
  Error.captureStackTrace(trace, noteWhereDeclared);
  // The declaration has not been checked yet, and may be anything.
  traces.set(Object(declaration), trace);
  return declaration;
}

/** The paths or URLs of the files that were running when it was declared, the innermost first. Source maps apply. */
export function filesDeclaring(declaration: object): string[] {
  const frames = (traces.get(declaration)?.stack ?? "").matchAll(
    /(?:at |\()((?:file:|\/|[A-Za-z]:[\\/]).*):\d+:\d+\)?$/gm,
  );
  return [...frames].map(([, file]) => file);
}

/** The path or URL of the module whose top level made the declaration, as it was loaded: no source map applies. */
export function moduleDeclaring(declaration: object): string | undefined {
  return traces.get(declaration)?.module;
}

/** Top-level code is the innermost frame that has no function's name. */
function runningModule(): string | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites.find((site) => !site.getFunctionName())?.getFileName();
  Error.stackTraceLimit = 20;
  try {
    return new Error().stack ?? undefined;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
