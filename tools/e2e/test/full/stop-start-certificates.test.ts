import { expect, test } from "vitest";
import { eventually, useCluster } from "../../src/index.ts";
import { inNode } from "../../src/cluster-checks.ts";

const cluster = useCluster({ name: "aged", args: ["--workers", "1"], ready: false });

test("start renews expired certificates, also the kubelets' and the kubeconfig's", async () => {
  const issue = (node: string) =>
    `kubeadm kubeconfig user --config /kind/kubeadm.conf --org system:nodes --client-name system:node:aged-${node} ` +
    "--validity-period 1s | sed -n 's/.*client-.*-data: //p' | base64 -d";
  for (const node of ["control-plane", "worker"]) {
    const input = await inNode(cluster, "control-plane", issue(node));
    const write = "cat > /var/lib/kubelet/pki/kubelet-client-current.pem";
    await cluster.engine(["exec", "--interactive", `aged-${node}`, "sh", "-c", write], { input });
  }
  const config = JSON.stringify({
    apiVersion: "kubeadm.k8s.io/v1beta4",
    kind: "ClusterConfiguration",
    kubernetesVersion: await inNode(cluster, "control-plane", "cat /kind/version"),
    certificateValidityPeriod: "1s",
  });
  await inNode(
    cluster,
    "control-plane",
    `echo '${config}' > /tmp/short.yaml; kubeadm certs renew all --config /tmp/short.yaml`,
  );
  await cluster.kindred(["export", "kubeconfig"]);
  await eventually(() => expect(cluster.kubectl(["get", "nodes"])).rejects.toThrow());
  await cluster.kubectl(["config", "set", "current-context", "other"]);

  await cluster.kindred(["stop", "cluster"]);
  await cluster.kindred(["start", "cluster", "--ready"]);
  expect((await cluster.kubectl(["config", "current-context"])).stdout).toBe("other");
  expect((await cluster.kubectl(["--context=kind-aged", "get", "nodes"])).stdout).toMatch(
    /aged-worker +Ready/,
  );
  expect((await cluster.kindred(["start", "cluster"])).stderr).not.toContain("Renewing");
});
