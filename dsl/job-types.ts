/** Types that generated code derives from a declaration and from the user's modules. */

/** What a module's `setup` returns. Annotate its parameter and not the function itself, or the type is circular. */
export type StateOf<Module> = Module extends { setup(...parameters: never[]): infer State }
  ? Awaited<State>
  : undefined;

export type CounterOf<Job> = Job extends { readonly counters: readonly (infer Name extends string)[] } ? Name : never;
