import type { Context, CorefileEvent, LiveCluster } from "../context/context.ts";
import { getObject, patchObject } from "../kubernetes/objects.ts";

const COREDNS = { resource: "configmaps", namespace: "kube-system", name: "coredns" } as const;

/** All that the features change in CoreDNS's config, as one function, if they change anything. */
export async function corefileEdits(
  context: Context,
  event: CorefileEvent,
): Promise<((corefile: string) => string) | undefined> {
  const edits = await context.hooks((hooks) => hooks.editCorefile?.(context, event));
  if (edits.length === 0) return undefined;
  return (corefile) => edits.reduce((text, edit) => edit(text), corefile);
}

/** Makes those changes in a running cluster. CoreDNS reads its config as it starts, and then once a minute. */
export async function updateCorefile(
  context: Context,
  { members: { controlPlane }, api }: LiveCluster,
  { isNew }: Pick<CorefileEvent, "isNew">,
): Promise<void> {
  const edit = await corefileEdits(context, { controlPlane, isNew });
  if (!edit) return;
  const found = await getObject(api, COREDNS, context);
  const before = found?.data?.Corefile;
  if (!found || before === undefined) return;
  const Corefile = edit(before);
  if (Corefile === before) return;
  const patch = { metadata: { resourceVersion: found.metadata.resourceVersion }, data: { Corefile } };
  await patchObject(api, { ...COREDNS, patch }, context);
}
