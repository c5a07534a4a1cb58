import { randomBytes } from "node:crypto";
import type { TestCluster } from "./cluster.ts";
import { eventually } from "./eventually.ts";

export interface Pod {
  readonly metadata: { readonly name: string; readonly labels: Readonly<Record<string, string>> };
  readonly status: {
    readonly phase: string;
    readonly containerStatuses?: readonly {
      readonly imageID: string;
      readonly state: { readonly waiting?: { readonly reason: string; readonly message?: string } };
    }[];
  };
}

export interface Pull {
  readonly image: string;
  readonly node: string;
  readonly kind?: "Pod" | "ReplicaSet" | "ReplicationController";
  /** Further fields of the pod's spec. */
  readonly spec?: object;
}

export interface Pulls {
  /** Runs the image with pull policy Always. Resolves with the pod once its container exists. */
  succeeds(pull: Pull): Promise<Pod>;
  /** Resolves with the kubelet's message once the pull has failed. */
  fails(pull: Pull): Promise<string>;
  /** What the pod answers over HTTP. */
  ask(pod: Pod, port: number): Promise<string>;
}

const PULL_FAILURES = ["ErrImagePull", "ImagePullBackOff"];

export function pullsOn(cluster: TestCluster): Pulls {
  // Concurrent tests share each listing, as a kubectl for each of them would starve the cluster.
  let listing: Promise<{ items: Pod[] }> | undefined;
  const listPods = (): Promise<{ items: Pod[] }> =>
    (listing ??= cluster
      .get<{ items: Pod[] }>("pods")
      .finally(() => setTimeout(() => (listing = undefined), 400)));

  async function attempt(pull: Pull): Promise<{ pod: Pod; failure?: string }> {
    const name = `pull-${randomBytes(4).toString("hex")}`;
    await cluster.apply(workload(name, pull));
    return eventually(async () => {
      const pod = (await listPods()).items.find(({ metadata }) => metadata.labels.pull === name);
      const container = pod?.status.containerStatuses?.[0];
      const { reason = "", message = "" } = container?.state.waiting ?? {};
      if (pod && container?.imageID) return { pod };
      if (pod && PULL_FAILURES.includes(reason)) return { pod, failure: `${reason}: ${message}` };
      throw new Error(`The pull of ${pull.image} has not ended: ${JSON.stringify(pod?.status)}`);
    });
  }

  return {
    async succeeds(pull) {
      const { pod, failure } = await attempt(pull);
      if (failure !== undefined) throw new Error(`${pull.node} did not pull ${pull.image}. ${failure}`);
      return pod;
    },
    async fails(pull) {
      const { pod, failure } = await attempt(pull);
      await cluster.kubectl(["delete", "pod", pod.metadata.name, "--wait=false"]);
      if (failure === undefined)
        throw new Error(`${pull.node} pulled ${pull.image}, which it should not be able to`);
      return failure;
    },
    ask: ({ metadata }, port) =>
      eventually(async () => {
        const path = `/api/v1/namespaces/default/pods/${metadata.name}:${port}/proxy/`;
        return (await cluster.kubectl(["get", "--raw", path, "--request-timeout=3s"])).stdout.trim();
      }),
  };
}

function workload(name: string, { image, node, kind = "Pod", spec }: Pull): object {
  const labels = { pull: name };
  const containers = [{ name: "main", image, imagePullPolicy: "Always" }];
  const podSpec = { nodeName: node, terminationGracePeriodSeconds: 0, containers, ...spec };
  // A restart would pull again, and so disturb the counting of a plugin's calls.
  if (kind === "Pod")
    return {
      apiVersion: "v1",
      kind,
      metadata: { name, labels },
      spec: { ...podSpec, restartPolicy: "Never" },
    };
  const [apiVersion, selector] =
    kind === "ReplicaSet" ? ["apps/v1", { matchLabels: labels }] : ["v1", labels];
  return {
    apiVersion,
    kind,
    metadata: { name },
    spec: { replicas: 1, selector, template: { metadata: { labels }, spec: podSpec } },
  };
}
