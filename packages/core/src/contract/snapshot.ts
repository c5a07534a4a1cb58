export interface Snapshot {
  readonly name: string;
  /** The name of the cluster that it was taken of, and is restored as. */
  readonly cluster: string;
  readonly provider: string;
  /** In RFC 3339 form. */
  readonly createdAt: string;
  readonly nodes: readonly string[];
  readonly sizeBytes: number;
  /** The directory that holds it. */
  readonly path: string;
}

/** A snapshot that is damaged, or from a newer kindred. It can only be deleted. */
export interface UnreadableSnapshot {
  readonly name: string;
  readonly path: string;
  readonly problem: string;
}
