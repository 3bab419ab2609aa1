/** Where in a schema an emitter is, and the file's helpers that it may add to. */
import { childrenOf, fieldPath, resolveNode, type SchemaNode, type SchemaTree } from "../../dsl/schema-node.js";
import { camelCase, Names, pascalCase, quote } from "../names.js";
import { constantOf, functionOf, type Parameter, type Statement } from "../source-file.js";

/** The types, constants and functions of a codecs file, each written once. */
export class Helpers {
  readonly types: Statement[] = [];
  readonly constants: Statement[] = [];
  readonly functions: Statement[] = [];
  readonly names = new Names();
  private readonly known = new Map<object, Map<string, string>>();

  /** Runs `define` the first time only, and before it ends already answers with the name, as recursion needs. */
  once(owner: object, purpose: string, wanted: string, define: (name: string) => void): string {
    const purposes = this.known.get(owner) ?? new Map<string, string>();
    this.known.set(owner, purposes);
    let name = purposes.get(purpose);
    if (name === undefined) {
      name = this.names.claim(wanted);
      purposes.set(purpose, name);
      define(name);
    }
    return name;
  }
}

/** A family of helper functions, one for each nested node. */
export interface Routine {
  /** Starts each function's name. */
  readonly verb: string;
  readonly parameters: readonly Parameter[];
  readonly returns: string;
  /** It walks values that nobody has checked, so it must stop at the nesting limit. */
  readonly countsDepth: boolean;
}

export class SchemaSite {
  constructor(
    readonly helpers: Helpers,
    readonly tree: SchemaTree,
    /** Such as `V2.tags[]`. */
    readonly path: string,
    /** Such as `V2TagsItem`. */
    readonly name: string = pascalCase(path),
    private readonly depth = "0",
  ) {}

  /** The path as a string literal. */
  get label(): string {
    return quote(this.path);
  }

  field(name: string): SchemaSite {
    return this.step(fieldPath(this.path, name), pascalCase(name));
  }

  item(index?: number): SchemaSite {
    return this.step(`${this.path}[${index ?? ""}]`, `Item${index ?? ""}`);
  }

  entryKey(): SchemaSite {
    return this.step(`${this.path}{key}`, "Key");
  }

  entryValue(): SchemaSite {
    return this.step(`${this.path}{}`, "Value");
  }

  option(index: number): SchemaSite {
    return this.step(this.path, `Option${index}`);
  }

  constant(owner: object, suffix: string, initializer: string): string {
    return this.helpers.once(owner, suffix, camelCase(this.name) + suffix, (name) => {
      this.helpers.constants.push(constantOf(name, initializer));
    });
  }

  /** A call of the routine's function for a node. `body` gives that function's statements, when it is new. */
  call(
    routine: Routine,
    node: SchemaNode,
    values: readonly string[],
    body: (node: SchemaNode, place: SchemaSite) => string[],
  ): string {
    const target = resolveNode(node, this.tree);
    const deep = routine.countsDepth && isRecursive(target);
    const name = this.helpers.once(target, routine.verb, routine.verb + this.name, (name) => {
      const statements = body(target, new SchemaSite(this.helpers, this.tree, this.path, this.name, "depth"));
      const parameters: Parameter[] = deep ? [...routine.parameters, ["depth", "number"]] : [...routine.parameters];
      this.helpers.functions.push(functionOf(name, parameters, routine.returns, statements));
    });
    const depth = node.kind === "reference" ? `check.deeper(${this.depth}, ${this.label})` : this.depth;
    return `${name}(${(deep ? [...values, depth] : values).join(", ")})`;
  }

  private step(path: string, suffix: string): SchemaSite {
    return new SchemaSite(this.helpers, this.tree, path, this.name + suffix, this.depth);
  }
}

export function isRecursive(node: SchemaNode): boolean {
  return node.kind === "reference" || childrenOf(node).some(isRecursive);
}
