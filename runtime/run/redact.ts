/** The one place where secrets are taken out of text that will be stored or shown. */

const MASK = "***";
/** Hiding a shorter value, such as a region's name, would garble text that only happens to contain it. */
const MIN_SECRET_CHARS = 6;
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g;
const QUERY_SECRET =
  /([?&;](?:[\w-]*(?:password|passwd|pwd|secret|token|signature)|sig|delegation|api[_-]?key)=)[^\s&"']+/gi;

const hiddenValues = new Set<string>();

/** From now on, `redact` hides the values of these environment variables, and any passwords within them. */
export function hideVariables(names: readonly string[]): void {
  hide(names.map((name) => process.env[name] ?? ""));
  hidePasswords(names);
}

/** For variables that hold locations, of which only the password is secret. */
export function hidePasswords(names: readonly string[]): void {
  hide(names.flatMap((name) => passwordsIn(process.env[name] ?? "")));
}

function hide(secrets: readonly string[]): void {
  for (const secret of secrets) if (secret.length >= MIN_SECRET_CHARS) hiddenValues.add(secret);
}

export function redact(text: string): string {
  let result = text;
  for (const secret of hiddenValues) result = result.replaceAll(secret, MASK);
  return result.replace(URL_PASSWORD, `$1${MASK}`).replace(QUERY_SECRET, `$1${MASK}`);
}

export function hasPassword(location: string): boolean {
  return location.includes("://") && passwordsIn(location).length > 0;
}

/** As written, and as decoded. */
function passwordsIn(url: string): string[] {
  const matches = [...url.matchAll(URL_PASSWORD), ...url.matchAll(QUERY_SECRET)];
  const written = matches.map(([whole, before]) => whole.slice(before.length));
  return written.flatMap((password) => [password, new URLSearchParams(`p=${password}`).get("p") ?? password]);
}
