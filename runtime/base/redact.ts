/** The one place where secrets are taken out of text that will be stored or shown. */
import { inspect } from "node:util";

const MASK = "***";
/** A shorter value, such as a PIN, is masked only where it stands alone: longer words contain it by chance. */
const WHOLE_WORD_BELOW = 6;
/** Masks in place of these would garble every offset and count, and so give the value away. */
const NO_SECRET = /^(?:.{0,2}|true|false)$/is;
/** A password may hold `@` or `/`, though it should not. Digits and then a slash are a port. */
const URL_PASSWORD = /(:\/\/[^\s:/@["]*:)(?:[^\s/]+|(?!\d*\/)[^\s@]{1,256})(?=@)/g;
const QUERY_SECRET =
  /([?&;](?:[\w-]*(?:password|passwd|pwd|secret|token|signature)|sig|delegation|api[_-]?key)=)[^\s&"']+/gi;

export class Redactor {
  private readonly secrets = new Set<string>();
  private patterns: (string | RegExp)[] = [];

  /** From now on, hides the values of these environment variables, and any passwords within them. */
  readonly hideVariables = (names: readonly string[]): void => {
    this.hide(names.map((name) => process.env[name] ?? ""));
    this.hidePasswords(names);
  };

  /** For variables that hold locations, of which only the password is secret. */
  readonly hidePasswords = (names: readonly string[]): void => {
    this.hide(names.flatMap((name) => passwordsIn(process.env[name] ?? "")));
  };

  readonly redact = (text: string): string => {
    const masked = this.patterns.reduce<string>((rest, pattern) => rest.replaceAll(pattern, MASK), text);
    return masked.replace(URL_PASSWORD, `$1${MASK}`).replace(QUERY_SECRET, `$1${MASK}`);
  };

  private hide(values: readonly string[]): void {
    const fresh = values.filter((value) => !NO_SECRET.test(value) && !this.secrets.has(value));
    if (fresh.length === 0) return;
    for (const value of fresh) this.secrets.add(value);
    // The longest first, since one secret may begin with another.
    const spellings = [...new Set([...this.secrets].flatMap(spellingsOf))].sort((a, b) => b.length - a.length);
    this.patterns = spellings.map(patternOf);
  }
}

/** This process's own. A worker, which serves many jobs, keeps one for each run besides. */
export const { hideVariables, hidePasswords, redact } = new Redactor();

export function hasPassword(location: string): boolean {
  return location.includes("://") && passwordsIn(location).length > 0;
}

/** As JSON, `console.log` and URLs quote it. `console.log` breaks a long text at each line. */
function spellingsOf(secret: string): string[] {
  const lines = secret.split(/\r?\n/).filter((line) => line.trim().length >= WHOLE_WORD_BELOW);
  return [secret, ...lines].flatMap((text) => [
    text,
    JSON.stringify(text).slice(1, -1),
    inspect(text, { breakLength: Infinity, maxStringLength: null }).slice(1, -1),
    encodeURIComponent(text),
    String(new URLSearchParams({ "": text })).slice(1),
  ]);
}

function patternOf(spelling: string): string | RegExp {
  if (spelling.length >= WHOLE_WORD_BELOW) return spelling;
  const literal = spelling.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![A-Za-z\\d])${literal}(?![A-Za-z\\d])`, "g");
}

/** As written, and as decoded. */
function passwordsIn(url: string): string[] {
  const matches = [...url.matchAll(URL_PASSWORD), ...url.matchAll(QUERY_SECRET)];
  const written = matches.map(([whole, before]) => whole.slice(before.length));
  return written.flatMap((password) => [password, new URLSearchParams(`p=${password}`).get("p") ?? password]);
}
