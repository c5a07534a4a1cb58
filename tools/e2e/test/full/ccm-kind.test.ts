import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { docker, eventually, inLab, kind, scratchDirectory, testCluster, toYaml } from "../../src/index.ts";
import { containersLabelled, playground } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";

const EXTERNAL = `kind: InitConfiguration
nodeRegistration:
  name: solo
  kubeletExtraArgs:
    cloud-provider: external
`;

describe.runIf(inLab)(
  "the manager's image with docker.sock, on a cluster that kind made (lab only: needs both)",
  () => {
    const cluster = testCluster({ name: "bykind" });
    // The Node's name is not its container's.
    const [node, container] = ["solo", "bykind-control-plane"];
    const options = {
      env: {
        ...cluster.env,
        KIND_EXPERIMENTAL_PROVIDER: "docker",
        KIND_EXPERIMENTAL_DOCKER_NETWORK: "bykind",
      },
    };
    const balancers = () => containersLabelled(cluster, "io.kindred.ccm.service");
    let web, host;

    beforeAll(async () => {
      const socket = "/var/run/docker.sock";
      await docker([
        "run",
        "--detach",
        "--name",
        "ccm",
        "--network",
        "host",
        "--volume",
        `${socket}:${socket}`,
        process.env.LAB_CCM_IMAGE,
      ]);
    });
    beforeEach(async () => {
      if (web) return;
      const config = join(scratchDirectory(), "kind.yaml");
      const base = parse(readFileSync(process.env.LAB_KIND_CONFIG, "utf8"));
      writeFileSync(
        config,
        toYaml([{ ...base, kubeadmConfigPatches: [...(base.kubeadmConfigPatches ?? []), EXTERNAL] }]),
      );
      await kind(["create", "cluster", "--name", cluster.name, "--config", config], options);
      web = await playground(cluster, "web");
      host = await web.serve(node);
    });
    afterAll(async () => {
      await docker(["rm", "--force", "ccm"]);
      await cluster.delete();
      await docker(["network", "rm", "--force", "bykind"]);
    });

    test("initializes a node whose kubelet waits for a cloud provider", async () => {
      const format = "{{.NetworkSettings.Networks.bykind.IPAddress}}";
      const { stdout: address } = await docker(["inspect", "--format", format, container]);
      await eventually(async () => {
        const { metadata, spec, status } = await cluster.get("node", node);
        expect(metadata.annotations["alpha.kubernetes.io/provided-node-ip"]).toBe(address);
        expect(metadata.labels["node.kubernetes.io/instance-type"]).toBe("kind-node");
        expect(spec.taints).toBeUndefined();
        expect(status.addresses).toEqual([
          { type: "InternalIP", address },
          { type: "Hostname", address: node },
        ]);
      });
    });

    test("a Service keeps its address, though the network allows no fixed ones", async () => {
      for (const command of [["kill"], ["rm", "--force"]]) {
        await docker([...command, ...(await web.containers())]);
        await eventually(() => ask({ host }));
        expect(await web.address()).toBe(host);
      }
    });

    test("loadBalancerIP works there too, but not for two Services", async () => {
      const loadBalancerIP = host.replace(/\d+\.\d+$/, "250.10");
      await web.change({ loadBalancerIP });
      await eventually(() => ask({ host: loadBalancerIP }));
      host = loadBalancerIP;
      const other = await playground(cluster, "other");
      await other.expose({ loadBalancerIP });
      await eventually(async () =>
        expect((await other.events()).join()).toContain(`holds ${loadBalancerIP}`),
      );
      await other.removeService();
    });

    test("stands down while a proxy of cloud-provider-kind runs", async () => {
      const label = `io.x-k8s.cloud-provider-kind.cluster=${cluster.name}`;
      await docker([
        "run",
        "--detach",
        "--name",
        "proxy",
        "--label",
        label,
        process.env.LAB_BUSYBOX_IMAGE,
        "sleep",
        "300",
      ]);
      try {
        await eventually(async () => expect(await web.containers()).toEqual([]));
        expect((await docker(["logs", "ccm"])).stderr).toContain("standing down: cloud-provider-kind");
      } finally {
        await docker(["rm", "--force", "proxy"]);
      }
      host = await web.address();
      await eventually(() => ask({ host }));
    });

    test("removes the balancers that kind's delete leaves", async () => {
      web = undefined;
      expect(await balancers()).not.toEqual([]);
      await kind(["delete", "cluster", "--name", cluster.name], options);
      await eventually(async () => expect(await balancers()).toEqual([]));
    });
  },
);
