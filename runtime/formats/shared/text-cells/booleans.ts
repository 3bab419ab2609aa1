const TRUE = /^(?:true|t|yes|y|on|1)$/i;
const FALSE = /^(?:false|f|no|n|off|0)$/i;

/** A boolean as people and spreadsheets write it, or undefined if `text` is none. */
export function parseBoolean(text: string): boolean | undefined {
  const word = text.trim();
  return TRUE.test(word) || (FALSE.test(word) ? false : undefined);
}
