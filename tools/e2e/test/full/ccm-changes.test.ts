import { beforeAll, describe, expect, test } from "vitest";
import { eventually, inLab, useCluster } from "../../src/index.ts";
import { containersLabelled, playground, serverPod } from "../../src/load-balancers.ts";
import { ask, podsBehind } from "../../src/traffic.ts";

describe.runIf(inLab)("load balancers while the cluster changes (lab only: needs socat)", () => {
  const cluster = useCluster({
    name: "changes",
    args: ["--cloud-provider", "--workers", "2"],
    config: { networking: { kubeProxyMode: "nftables" } },
    extensions: { network: { name: "changes" } },
  });
  const [one, two] = ["changes-worker", "changes-worker2"];

  test.concurrent.for(["Cluster", "Local"])(
    "five rollouts each lose under 5% of requests, under the %s policy",
    async (policy, { expect, onTestFinished }) => {
      const namespace = `rollout-${policy.toLowerCase()}`;
      const web = await playground(cluster, namespace);
      onTestFinished(async () => void (await cluster.kubectl(["delete", "namespace", namespace])));
      const roll = async (round) => {
        const spec = serverPod(3);
        spec.containers[0].readinessProbe = { tcpSocket: { port: 8080 }, periodSeconds: 1 };
        const template = { metadata: { labels: { app: "web", round: `r${round}` } }, spec };
        const selector = { matchLabels: { app: "web" } };
        await web.apply({
          apiVersion: "apps/v1",
          kind: "DaemonSet",
          metadata: { name: "web" },
          spec: { selector, template },
        });
        await cluster.kubectl(["rollout", "status", "daemonset/web", "-n", namespace, "--timeout=2m"]);
      };
      await Promise.all([roll(0), web.expose({ externalTrafficPolicy: policy })]);
      const host = await web.address();
      await eventually(async () => expect(await podsBehind({ host })).toHaveLength(2));

      for (let round = 1; round <= 5; round++) {
        const requests = [];
        const send = () =>
          requests.push(
            ask({ host, limitMs: 5000 }).then(
              () => true,
              () => false,
            ),
          );
        const timer = setInterval(send, 100);
        await roll(round).finally(() => clearInterval(timer));
        const answered = (await Promise.all(requests)).filter(Boolean);
        expect(answered.length / requests.length).toBeGreaterThanOrEqual(0.95);
      }
    },
  );

  describe("with a pod on each worker", () => {
    let web, host;
    const reachesOnly = (pods) =>
      eventually(async () => expect(await podsBehind({ host, limitMs: 2000 })).toEqual(pods));
    beforeAll(async () => {
      web = await playground(cluster, "nodes");
      [host] = await Promise.all([
        web.serve(one, { externalTrafficPolicy: "Local" }),
        web.addServer("b", two),
      ]);
    });

    test("excluded nodes take no traffic, and an Event says when none is left", async () => {
      const label = "node.kubernetes.io/exclude-from-external-load-balancers";
      await cluster.kubectl(["label", "node", one, `${label}=`]);
      await reachesOnly(["b"]);
      await cluster.kubectl(["label", "node", two, `${label}=`]);
      await eventually(async () => expect((await web.events()).join()).toContain("UnAvailableLoadBalancer"));
      await expect(ask({ host, limitMs: 10_000 })).rejects.toThrow("ECONNREFUSED");
      await cluster.kubectl(["label", "node", one, two, `${label}-`]);
      await reachesOnly(["a", "b"]);
    });

    test("the manager stands down while MetalLB is deployed", async () => {
      const metallb = await playground(cluster, "metallb-system");
      const labels = { app: "metallb" };
      const spec = {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: serverPod() },
      };
      await metallb.apply({
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "controller", labels },
        spec,
      });
      await eventually(async () => {
        const { metadata, status } = await web.service();
        expect([metadata.finalizers, status.loadBalancer, await web.containers()]).toEqual([
          undefined,
          {},
          [],
        ]);
        expect((await web.events()).join()).toContain("Left to MetalLB");
      });
      await cluster.kubectl(["delete", "deployment", "controller", "-n", "metallb-system"]);
      expect(await web.address()).toBe(host);
      await reachesOnly(["a", "b"]);
    });

    test("a Node goes with its container, and Nodes that never had one stay", async () => {
      const spec = { providerID: "kind://docker/changes/simulated" };
      await cluster.apply(
        {
          apiVersion: "v1",
          kind: "Node",
          metadata: { name: "simulated", annotations: { "kwok.x-k8s.io/node": "fake" } },
          spec,
        },
        { apiVersion: "v1", kind: "Node", metadata: { name: "elsewhere" } },
      );
      await cluster.kindred(["create", "node"]);
      await web.addServer("c", "changes-worker3");
      await reachesOnly(["a", "b", "c"]);
      await cluster.engine(["rm", "--force", "--volumes", "changes-worker3"]);
      await eventually(async () => {
        const names = (await cluster.get("nodes")).items.map(({ metadata }) => metadata.name);
        expect(names).toEqual(["changes-control-plane", one, two, "elsewhere", "simulated"]);
      });
      await reachesOnly(["a", "b"]);
      await cluster.kubectl(["delete", "node", "elsewhere", "simulated"]);
    });

    test("thirty Services at once each get an address of their own that answers", async () => {
      const names = Array.from({ length: 30 }, (_, index) => `many-${index}`);
      const spec = {
        type: "LoadBalancer",
        selector: { app: "web" },
        ports: [{ port: 80, targetPort: 8080 }],
      };
      await cluster.apply(
        ...names.map((name) => ({
          apiVersion: "v1",
          kind: "Service",
          metadata: { name, namespace: "nodes" },
          spec,
        })),
      );
      const hosts = await eventually(async () => {
        const { items } = await web.request({ path: "/api/v1/namespaces/nodes/services" });
        return items.map(({ status }) => status.loadBalancer.ingress[0].ip);
      });
      expect(new Set(hosts).size).toBe(31);
      for (const each of hosts) await eventually(() => ask({ host: each }));
      await cluster.kubectl(["delete", "service", "-n", "nodes", ...names]);
      await eventually(async () =>
        expect(await containersLabelled(cluster, "io.kindred.ccm.service")).toEqual(await web.containers()),
      );
    });
  });
});
