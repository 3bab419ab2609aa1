/** Names a run: its work directory, and its id there. */
export interface RunAddress {
  readonly workDir: string;
  readonly id: string;
}
