// Pods that fail to pull an image which their node has. Kubernetes pulls a `:latest` image at every start by default.
import { contextName } from "../../../contract/names.ts";
import type { Check } from "../../../contract/operations.ts";
import { memberCalled } from "../../../kernel/cluster/members.ts";
import type { Context } from "../../../kernel/context/context.ts";
import { firstPage, type Subject } from "./subject.ts";
import { note } from "./wording.ts";

/** Each takes a command in a node. */
const MOST_IMAGES = 5;
const PULL_FAILURES = ["ErrImagePull", "ImagePullBackOff"];

interface Container {
  readonly name: string;
  readonly image: string;
  readonly imagePullPolicy?: string;
}

interface ContainerStatus {
  readonly name: string;
  readonly state?: { readonly waiting?: { readonly reason?: string } };
}

interface Pod {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly ownerReferences?: readonly { readonly kind: string; readonly name: string }[];
  };
  readonly spec: { readonly nodeName: string } & Partial<Record<Pull["list"], readonly Container[]>>;
  readonly status?: Partial<
    Record<"containerStatuses" | "initContainerStatuses", readonly ContainerStatus[]>
  >;
}

interface Pull {
  readonly pod: Pod;
  readonly list: "containers" | "initContainers";
  readonly container: Container;
}

export async function imageNotes(context: Context, subject: Subject): Promise<Check[]> {
  const { cluster, signal } = context;
  // Thousands of pods may wait for a node, but only so many fit on one.
  const fieldSelector = "status.phase=Pending,spec.nodeName!=";
  const pods = await firstPage<Pod>(subject, "/api/v1/pods", { signal, fieldSelector });
  const byImage = new Map(pods.flatMap(failingPulls).map((pull) => [pull.container.image, pull]));

  const noteIfThere = async (pull: Pull): Promise<Check[]> => {
    const { metadata, spec } = pull.pod;
    const { image } = pull.container;
    const node = await memberCalled(cluster.name, subject.members, { signal, name: spec.nodeName });
    const argv = ["crictl", "inspecti", "--quiet", "--", image];
    if (!node?.running || (await node.exec({ argv }, { signal })).exitCode !== 0) return [];
    const isLatest = /:latest$|(^|\/)[^/:@]+$/.test(image);
    const policy = `its imagePullPolicy is Always${isLatest ? ", the default for :latest" : ""}`;
    const message = `Pod ${metadata.namespace}/${metadata.name} fails to pull ${image}, which its node already has: ${policy}`;
    return [note("images", message, mend(cluster.name, pull))];
  };
  return (await Promise.all([...byImage.values()].slice(0, MOST_IMAGES).map(noteIfThere))).flat();
}

function failingPulls(pod: Pod): Pull[] {
  const statuses = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  const fails = ({ name, imagePullPolicy }: Container): boolean =>
    imagePullPolicy === "Always" &&
    PULL_FAILURES.includes(statuses.find((status) => status.name === name)?.state?.waiting?.reason ?? "");
  return (["initContainers", "containers"] as const).flatMap((list) =>
    (pod.spec[list] ?? []).filter(fails).map((container) => ({ pod, list, container })),
  );
}

/** A pod's policy cannot be changed, so the command is for whatever makes the pod. */
function mend(cluster: string, { pod, list, container }: Pull): string {
  const { name, namespace, labels, ownerReferences: [owner] = [] } = pod.metadata;
  const kubectl = `kubectl --context ${contextName(cluster)} -n ${namespace}`;
  const spec = { [list]: [{ name: container.name, imagePullPolicy: "IfNotPresent" }] };
  if (!owner) {
    const patched = `${kubectl} patch pod ${name} --dry-run=client -o yaml -p '${JSON.stringify({ spec })}'`;
    return `${patched} | ${kubectl} replace --force -f -`;
  }
  const patch = (kind: string, name: string): string =>
    `${kubectl} patch ${kind} ${name} -p '${JSON.stringify({ spec: { template: { spec } } })}'`;
  const hash = labels?.["pod-template-hash"];
  if (owner.kind === "ReplicaSet" && hash)
    return patch("deployment", owner.name.slice(0, -`-${hash}`.length));
  if (owner.kind === "DaemonSet") return patch("daemonset", owner.name);
  // A StatefulSet does not replace a pod that has never been Ready.
  if (owner.kind === "StatefulSet")
    return `${patch("statefulset", owner.name)}\n${kubectl} delete pod ${name}`;
  return `Give container ${container.name} \`imagePullPolicy: IfNotPresent\` in ${owner.kind} ${owner.name}, and create that again.`;
}
