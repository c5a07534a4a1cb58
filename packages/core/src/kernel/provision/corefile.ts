import type { Work } from "../../base/work.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { Context, CorefileEvent } from "../context/context.ts";
import { getObject, patchObject } from "../kubernetes/objects.ts";

const COREDNS = { resource: "configmaps", namespace: "kube-system", name: "coredns" } as const;

/** All that the features change in CoreDNS's config, as one function, if they change anything. */
export type CorefileEdit = ((corefile: string) => string) | undefined;

export async function corefileEdits(context: Context, event: CorefileEvent): Promise<CorefileEdit> {
  const edits = await context.hooks((hooks) => hooks.editCorefile?.(context, event));
  if (edits.length === 0) return undefined;
  return (corefile) => edits.reduce((text, edit) => edit(text), corefile);
}

/** Makes those changes in a running cluster. CoreDNS reads its config as it starts, and then once a minute. */
export async function updateCorefile(work: Work, api: KubernetesApi, edit: CorefileEdit): Promise<void> {
  if (!edit) return;
  const found = await getObject(api, COREDNS, work);
  const before = found?.data?.Corefile;
  if (!found || before === undefined) return;
  const Corefile = edit(before);
  if (Corefile === before) return;
  const patch = { metadata: { resourceVersion: found.metadata.resourceVersion }, data: { Corefile } };
  await patchObject(api, { ...COREDNS, patch }, work);
}
