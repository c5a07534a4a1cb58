import { expect } from "vitest";
import { RESOLVE_KUBERNETES, type TestCluster } from "./cluster.ts";
import { BUSYBOX_IMAGE } from "./environment.ts";
import { eventually } from "./eventually.ts";
import { kindred, lines, type Output } from "./programs.ts";

const ETCD_PKI = "/etc/kubernetes/pki/etcd";
const SLEEPER = ["sh", "-c", "trap exit TERM; sleep 1d & wait"];

export async function inNode(cluster: TestCluster, node: string, script: string): Promise<string> {
  return (await cluster.engine(["exec", `${cluster.name}-${node}`, "sh", "-ec", script])).stdout;
}

/** Runs a kindred command that takes no `--name`. */
export function unnamed(cluster: TestCluster, args: readonly string[]): Promise<Output> {
  return kindred(args, { env: cluster.env, reject: false });
}

export async function stateOf(cluster: TestCluster): Promise<string | undefined> {
  const { stdout } = await unnamed(cluster, ["get", "clusters", "-o", "json"]);
  return (JSON.parse(stdout) as { name: string; state: string }[]).find(({ name }) => name === cluster.name)
    ?.state;
}

export async function namesOf(cluster: TestCluster, resource: string): Promise<string[]> {
  return lines(
    await cluster.kubectl(["get", resource, "--output=custom-columns=:metadata.name", "--no-headers"]),
  );
}

export async function containersOf(cluster: TestCluster): Promise<string[]> {
  return lines(await cluster.kindred(["get", "nodes"]));
}

/** Each container's addresses, as it sees them itself. */
export async function addressesOf(cluster: TestCluster, nodes: readonly string[]): Promise<string[]> {
  return Promise.all(nodes.map((node) => inNode(cluster, node, "cat /kind/old-ipv4")));
}

/** Asserts that etcd's members are exactly those on the given nodes, and that each is healthy. */
export async function expectHealthyEtcd(cluster: TestCluster, nodes: readonly string[]): Promise<void> {
  const client = `${ETCD_PKI}/healthcheck-client`;
  const curl = `curl -sS --max-time 5 --cacert ${ETCD_PKI}/ca.crt --cert ${client}.crt --key ${client}.key`;
  await eventually(async () => {
    for (const node of nodes) {
      expect(JSON.parse(await inNode(cluster, node, `${curl} https://localhost:2379/health`))).toMatchObject({
        health: "true",
      });
    }
  });
  const list = await inNode(
    cluster,
    nodes[0] ?? "",
    `${curl} -d {} https://localhost:2379/v3/cluster/member/list`,
  );
  const { members } = JSON.parse(list) as { members: { name: string }[] };
  expect(members.map(({ name }) => name).sort()).toEqual(
    nodes.map((node) => `${cluster.name}-${node}`).sort(),
  );
}

/** A Deployment of one pod that exits promptly. `spec` is laid over the pod's. */
export function sleeper(name: string, spec: object = {}): object {
  const container = { name, image: BUSYBOX_IMAGE, imagePullPolicy: "IfNotPresent", command: SLEEPER };
  const tolerations = [{ key: "node-role.kubernetes.io/control-plane", operator: "Exists" }];
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [container], tolerations, ...spec } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template },
  };
}

/** Only a working scheduler, controller manager and kubelet can bring this about. */
export async function expectNewDeploymentAvailable(
  cluster: TestCluster,
  name: string,
  spec?: object,
): Promise<void> {
  await eventually(() => cluster.apply(sleeper(name, spec)));
  await eventually(async () => {
    expect(await cluster.get("deployment", name)).toMatchObject({ status: { availableReplicas: 1 } });
  });
}

export async function expectDns(cluster: TestCluster, node?: string): Promise<void> {
  expect(await cluster.runPod(RESOLVE_KUBERNETES, { node })).toContain("10.96.0.1");
}

/** Starts the Deployment `keeper`, whose pod has a persistent volume at /data. */
export async function startKeeper(cluster: TestCluster, podSpec: object = {}): Promise<void> {
  const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
  await cluster.apply({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "data" },
    spec: claim,
  });
  const volumeMounts = [{ name: "data", mountPath: "/data" }];
  await expectNewDeploymentAvailable(cluster, "keeper", {
    containers: [
      { name: "main", image: BUSYBOX_IMAGE, imagePullPolicy: "IfNotPresent", command: SLEEPER, volumeMounts },
    ],
    volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
    ...podSpec,
  });
}

export function inKeeper(cluster: TestCluster, script: string): Promise<string> {
  return eventually(
    async () => (await cluster.kubectl(["exec", "deployment/keeper", "--", "sh", "-ec", script])).stdout,
  );
}

/** Kills every container of the cluster at once, as a power cut would. */
export async function cutPower(cluster: TestCluster): Promise<void> {
  const running = await cluster.engine([
    "ps",
    "--quiet",
    "--filter",
    `label=io.x-k8s.kind.cluster=${cluster.name}`,
  ]);
  await cluster.engine(["kill", ...lines(running)]);
}
