import type { KubernetesApi } from "../../contract/cluster.ts";
import type { Check } from "../../contract/operations.ts";
import { readObject } from "../../kernel/kubernetes/nodes.ts";
import type { Patience } from "./patience.ts";

interface PodEvent {
  readonly message?: string;
  readonly involvedObject: { readonly namespace: string; readonly name: string; readonly uid: string };
}

/** A pod's own status loses the cause while it backs off, but its events keep it. */
const FAILURES = "/api/v1/events?fieldSelector=reason=Failed,involvedObject.kind=Pod&resourceVersion=0";
const MOST_PODS = 5;

/** Says something only if a pod is waiting for an image from a registry whose CA its node does not know. */
export async function checkPulls(api: KubernetesApi, patience: Patience): Promise<Check[]> {
  const reply = await patience.ask(async (signal) => {
    const events = (await readObject<{ items: PodEvent[] }>(api, FAILURES, { signal }))?.items ?? [];
    const untrusted = events.filter(({ message }) => message?.includes("signed by unknown authority"));
    for (const { involvedObject, message = "" } of untrusted.slice(-MOST_PODS)) {
      const { namespace, name, uid } = involvedObject;
      const pod = await readObject<{ metadata: { uid: string }; status: { phase: string } }>(
        api,
        `/api/v1/namespaces/${namespace}/pods/${name}`,
        { signal },
      );
      if (pod?.metadata.uid === uid && pod.status.phase === "Pending")
        return `Pod ${namespace}/${name} cannot pull ${/image "([^"]+)"/.exec(message)?.[1] ?? "its image"}`;
    }
    return undefined;
  });
  if (!("answer" in reply) || reply.answer === undefined) return [];
  return [
    {
      id: "pulls",
      status: "warning",
      message: `${reply.answer}: the registry's certificate is signed by an unknown authority`,
      remedy: "List that authority's certificate under caCertificates, and create the cluster again.",
    },
  ];
}
