import type { TestCluster } from "./cluster.ts";
import { BUSYBOX_IMAGE } from "./environment.ts";
import { eventually } from "./eventually.ts";

/** Starts the StatefulSet `db`, whose pod has a persistent volume at /data, on that node if it can. */
export async function startDatabase(
  cluster: TestCluster,
  node: string,
): Promise<{ run(script: string): Promise<string> }> {
  const labels = { app: "db" };
  const onNode = { key: "kubernetes.io/hostname", operator: "In", values: [node] };
  const preferences = [{ weight: 100, preference: { matchExpressions: [onNode] } }];
  const container = {
    name: "db",
    image: BUSYBOX_IMAGE,
    imagePullPolicy: "IfNotPresent",
    command: ["sh", "-c", "trap exit TERM; sleep 1d & wait"],
    volumeMounts: [{ name: "data", mountPath: "/data" }],
  };
  const pod = {
    containers: [container],
    affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: preferences } },
  };
  const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
  await cluster.apply({
    apiVersion: "apps/v1",
    kind: "StatefulSet",
    metadata: { name: "db" },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod },
      volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claim }],
    },
  });
  const exec = async (script: string): Promise<string> =>
    (await cluster.kubectl(["exec", "db-0", "--", "sh", "-ec", script])).stdout;
  return { run: (script) => eventually(() => exec(script)) };
}
