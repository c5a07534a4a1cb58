/** An aborted call ends whatever it started on this machine, and rejects with the signal's reason. */
export interface Cancel {
  readonly signal?: AbortSignal | undefined;
}
