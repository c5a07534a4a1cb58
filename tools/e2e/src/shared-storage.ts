import { sleeper } from "./cluster-checks.ts";
import type { TestCluster } from "./cluster.ts";
import { BUSYBOX_IMAGE } from "./environment.ts";
import { eventually } from "./eventually.ts";

/** `spec` is laid over the claim's. */
export function sharedClaim(name: string, spec: object = {}): object {
  const resources = { requests: { storage: "1Gi" } };
  return {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name },
    spec: { storageClassName: "shared", accessModes: ["ReadWriteMany"], resources, ...spec },
  };
}

/** A Deployment named after its node, whose pod is not root and has the claim `files` at /data. */
export function writerOn(cluster: TestCluster, node: string): object {
  const container = {
    name: "main",
    image: BUSYBOX_IMAGE,
    imagePullPolicy: "IfNotPresent",
    command: ["sh", "-c", "trap exit TERM; sleep 1d & wait"],
    volumeMounts: [{ name: "files", mountPath: "/data" }],
  };
  return sleeper(node, {
    nodeSelector: { "kubernetes.io/hostname": `${cluster.name}-${node}` },
    securityContext: { runAsUser: 1000 },
    containers: [container],
    volumes: [{ name: "files", persistentVolumeClaim: { claimName: "files" } }],
  });
}

export function inWriter(cluster: TestCluster, node: string, script: string): Promise<string> {
  const args = ["exec", `deployment/${node}`, "--", "sh", "-ec", `cd /data; ${script}`];
  return eventually(async () => (await cluster.kubectl(args)).stdout);
}

/** Resolves with the name of the claim's volume, once it is bound. */
export function volumeOf(cluster: TestCluster, claim: string): Promise<string> {
  return eventually(async () => {
    const { spec, status } = await cluster.get<{ spec: { volumeName: string }; status: { phase: string } }>(
      "pvc",
      claim,
    );
    if (status.phase === "Bound") return spec.volumeName;
    throw new Error(`The claim ${claim} is ${status.phase}`);
  });
}
