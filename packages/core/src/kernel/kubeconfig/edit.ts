export const LISTS = ["clusters", "contexts", "users"] as const;
export type ListName = (typeof LISTS)[number];

/** A change to the cluster, the context and the user that share one name. */
export interface Edit {
  readonly name: string;
  /** What to store under that name, which also becomes the current context. Absent removes them. */
  readonly entries?: Readonly<Record<ListName, unknown>>;
  /** Stores the entries without making their context current. */
  readonly keepsContext?: boolean;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The new `current-context`, or `undefined` to leave it. */
export function nextContext(current: unknown, { name, entries, keepsContext }: Edit): string | undefined {
  if (entries) return keepsContext || current === name ? undefined : name;
  return current === name ? "" : undefined;
}
