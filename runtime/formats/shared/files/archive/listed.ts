/** What the readers of zip and tar archives report of each file. */
import type { Member } from "../stored-file.js";

/** A file as an archive lists it. */
export interface Listed {
  /** As `normalName` gives it. */
  readonly name: string;
  readonly size: number;
  readonly member: Member;
  readonly sequential: boolean;
  /** As an entry's, less the advice. */
  readonly fault?: string;
  /** True if it takes the place of an earlier file of the same name. */
  readonly replaces?: boolean;
  /** For a link: the name of what it leads to. */
  readonly target?: string;
}

/** Names only label the members, so the parts that would lead out of the archive are dropped, as `tar` drops them. */
export function normalName(name: string): string {
  return name
    .split("/")
    .filter((part) => !["", ".", ".."].includes(part))
    .join("/");
}
