// What the notes have in common.
import type { Cancel } from "../../../base/cancel.ts";
import { ignoring } from "../../../base/errors.ts";
import type { ClusterRecord, KubernetesApi } from "../../../contract/cluster.ts";
import type { Check } from "../../../contract/operations.ts";
import type { Members } from "../../../kernel/cluster/members.ts";
import type { Context } from "../../../kernel/context/context.ts";

const PAGE_SIZE = 500;
const NAMES_SHOWN = 3;

/** The cluster that the notes are about. */
export interface Subject {
  readonly api: KubernetesApi;
  readonly members: Members;
  /** Absent if kind made the cluster. */
  readonly record: ClusterRecord | undefined;
}

export interface Named {
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

export async function firstPage<Item>(
  { api }: Subject,
  path: string,
  { signal, fieldSelector }: Cancel & { readonly fieldSelector?: string },
): Promise<Item[]> {
  const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(fieldSelector && { fieldSelector }) });
  const list = await api
    .request({ path: `${path}?${query.toString()}` }, { signal })
    .catch(ignoring("NOT_FOUND"));
  return (list as { items?: Item[] | null } | undefined)?.items ?? [];
}

/** The API's groups, which show what the user has installed. */
export async function apiGroups({ api }: Subject, { signal }: Cancel): Promise<string[]> {
  const { groups } = (await api.request({ path: "/apis" }, { signal })) as { groups: { name: string }[] };
  return groups.map(({ name }) => name);
}

export function hasAddon({ record }: Subject, key: string): boolean {
  return record !== undefined && key in record.config.extensions.addons;
}

/** How to turn on what one of create's flags does. */
export function turnOn({ cluster }: Context, { record }: Subject, flag: string): string {
  return record
    ? `kindred update cluster ${flag} --name ${cluster.name}`
    : `Create the cluster with \`kindred create cluster ${flag}\`, as one that kind made cannot be changed.`;
}

/** As `Service app/web has` or `Services a/b, a/c, a/d and 2 more have`. */
export function theseHave(objects: readonly Named[], singular: string, plural = `${singular}s`): string {
  const names = objects
    .slice(0, NAMES_SHOWN)
    .map(({ metadata }) => `${metadata.namespace ?? ""}/${metadata.name}`);
  const more = objects.length > NAMES_SHOWN ? ` and ${objects.length - NAMES_SHOWN} more` : "";
  return objects.length === 1
    ? `${singular} ${names.join()} has`
    : `${plural} ${names.join(", ")}${more} have`;
}

/** A warning, so that it leaves the exit status as it is. */
export function note(id: string, message: string, remedy: string): Check {
  return { id, status: "warning", message, remedy };
}
