import { KindredError } from "../../base/errors.ts";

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

/** The new `current-context`, or `undefined` to leave it. */
export function nextContext(current: unknown, { name, entries, keepsContext }: Edit): string | undefined {
  if (entries) return keepsContext || current === name ? undefined : name;
  return current === name ? "" : undefined;
}

/** The error for a file that cannot be edited. `reason` must not quote the file, and there is no `cause`: parsers' messages can hold credentials. */
export function unparsable(file: string, reason: string): KindredError {
  return new KindredError("KUBECONFIG_INVALID", `The kubeconfig ${file} cannot be parsed: ${reason}`, {
    remedy: "Repair the file or move it aside, or choose another with --kubeconfig.",
  });
}
