/** The one place where users' names and text are made safe to emit. */
import { isIdentifier } from "../dsl/schema-node.js";

export function quote(text: string): string {
  return JSON.stringify(text);
}

/** `stop-words` becomes `StopWords`. Only ASCII letters and digits are kept. */
export function pascalCase(text: string): string {
  return (text.match(/[A-Za-z0-9]+/g) ?? []).map((word) => word[0].toUpperCase() + word.slice(1)).join("");
}

export function camelCase(text: string): string {
  const name = pascalCase(text);
  return name.charAt(0).toLowerCase() + name.slice(1);
}

/** The name as an object literal spells it. */
export function propertyName(name: string): string {
  if (name === "__proto__") return `[${quote(name)}]`;
  return isIdentifier(name) ? name : quote(name);
}

/** Reads a field of a record, and never what the record inherits. */
export function fieldOf(object: string, name: string): string {
  if (name in Object.prototype) return `ownField(${object}, ${quote(name)})`;
  return isIdentifier(name) ? `${object}.${name}` : `${object}[${quote(name)}]`;
}

export function assignField(object: string, name: string, value: string): string {
  if (name in Object.prototype) return `setField<unknown>(${object}, ${quote(name)}, ${value});`;
  return `${fieldOf(object, name)} = ${value};`;
}

/** Text that fits on one line of a doc comment. */
export function commentText(text: string): string {
  const line = text.replaceAll("*/", "*\\/").replace(/[\u2028\u2029]/g, " ");
  return line.length > 400 ? `${line.slice(0, 400).toWellFormed()} …` : line;
}

/** Whether code uses an identifier, outside its strings and comments and other than as a property. */
export function mentions(code: string, identifier: string): boolean {
  return identifiersIn(code).has(identifier);
}

export function identifiersIn(code: string): Set<string> {
  const bare = code.replace(/"(?:[^"\\]|\\.)*"|\/\*\*.*?\*\/|(?<!\.)\.[\w$]+|(?<=[{,]\s*)[\w$]+:/g, " ");
  return new Set(bare.match(/[A-Za-z_$][\w$]*/g));
}

/** Hands out identifiers, each once. */
export class Names {
  private readonly taken: Set<string>;

  constructor(reserved: readonly string[] = []) {
    this.taken = new Set(reserved);
  }

  claim(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.taken.has(name); count++) name = `${wanted}${count}`;
    this.taken.add(name);
    return name;
  }
}
