/** A commit as its decision stores it: the files to remove, and the files to place. */

export interface OldFile {
  readonly name: string;
  /** On an object store: the token of the staged file that overwrites it before it is deleted. */
  readonly marker?: string;
}

export interface Removal {
  /** `_SUCCESS` first. */
  readonly old: readonly OldFile[];
  readonly trash: string;
}

export interface Placement {
  readonly name: string;
  readonly token: string;
}

export interface FolderCommit extends Removal {
  readonly folder: string;
  readonly files: readonly Placement[];
  readonly success: Placement;
}

export interface Commit {
  readonly folders: readonly FolderCommit[];
  /** The staged files of each output that has a target, in task order. */
  readonly parts: Readonly<Record<string, readonly string[]>>;
}
