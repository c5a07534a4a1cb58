// What most people use kindred for, on one cluster. It runs on every Kubernetes version, engine and kind of host.
// Each test builds on those before it.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildNote, readNote } from "../../src/images.ts";
import {
  BUSYBOX_IMAGE,
  eventually,
  RESOLVE_KUBERNETES,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";
import { stateOf } from "../../src/cluster-checks.ts";

export interface WorkflowOptions {
  readonly name: string;
  readonly provider?: string;
  /** With none, `create node` is left out too. */
  readonly workers?: 0 | 1;
  /** The load balancer must then answer on loopback. */
  readonly rootless?: boolean;
  readonly dualStack?: boolean;
  /** `false` for a kernel that cannot queue packets. */
  readonly networkPolicy?: boolean;
  /** Further fields of the Cluster document. */
  readonly config?: { readonly networking?: object };
}

const bracketed = (address) => (address.includes(":") ? `[${address}]` : address);

function deployment(name, node, script, { container = {}, volumes = [] } = {}) {
  const labels = { app: name };
  const spec = {
    nodeSelector: { "kubernetes.io/hostname": node },
    tolerations: [{ key: "node-role.kubernetes.io/control-plane", operator: "Exists" }],
    terminationGracePeriodSeconds: 1,
    containers: [{ name, image: BUSYBOX_IMAGE, command: ["sh", "-c", script], ...container }],
    volumes,
  };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

/** A web server that serves a persistent volume, behind a LoadBalancer. */
function website(node) {
  const metadata = { name: "web" };
  return [
    {
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata,
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } },
    },
    deployment("web", node, "exec httpd -f -p 8080 -h /data", {
      container: { volumeMounts: [{ name: "data", mountPath: "/data" }] },
      volumes: [{ name: "data", persistentVolumeClaim: { claimName: "web" } }],
    }),
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: {
        type: "LoadBalancer",
        ipFamilyPolicy: "PreferDualStack",
        selector: { app: "web" },
        ports: [{ port: 80, targetPort: 8080 }],
      },
    },
  ];
}

export function commonWorkflowTests(options: WorkflowOptions): void {
  const { name, provider, workers = 1, rootless = false, dualStack = true, networkPolicy = true } = options;

  describe(`the common workflow: ${name}`, () => {
    const networking = { ipFamily: dualStack ? "dual" : "ipv4", ...options.config?.networking };
    const cluster = testCluster({
      name,
      provider,
      args: ["--cloud-provider", "--workers", String(workers), "-v", "1"],
      config: { ...options.config, networking },
      env: { XDG_DATA_HOME: scratchDirectory() },
    });
    let creationLog = "";
    beforeAll(async () => void ({ stderr: creationLog } = await cluster.create()));
    afterAll(() => cluster.delete());

    const families = dualStack ? 2 : 1;
    const lastNode = workers === 0 ? "control-plane" : "worker";
    const nodeName = (suffix) => `${cluster.name}-${suffix}`;
    const image = `example.test/${cluster.name}:1`;

    const inPod = async (app, ...argv) =>
      (await cluster.kubectl(["exec", `deployment/${app}`, "--", ...argv])).stdout;
    const publish = (text) => eventually(() => inPod("web", "sh", "-c", 'echo "$0" >/data/index.html', text));
    const wget = (host) => inPod("client", "wget", "-q", "-T", "3", "-O", "-", `http://${host}/`);

    async function expectPodsReach(text) {
      await eventually(async () => {
        const { items } = await cluster.get("pods", "--selector=app=web");
        const direct = items[0].status.podIPs.map(({ ip }) => `${bracketed(ip)}:8080`);
        expect(direct).toHaveLength(families);
        for (const host of [...direct, "web"]) expect(await wget(host)).toBe(text);
      });
    }

    async function expectHostReaches(text) {
      await eventually(async () => {
        const { metadata, status } = await cluster.get("service", "web");
        const addresses = (status.loadBalancer.ingress ?? []).map(({ ip }) => bracketed(ip));
        expect(addresses).toHaveLength(families);
        const published = metadata.annotations?.["kindred/published"]?.replace("80/TCP=", "");
        if (rootless) expect(published).toMatch(/^127\.0\.0\.1:\d+$/);
        for (const host of published ? [published] : addresses) {
          const response = await fetch(`http://${host}/`, { signal: AbortSignal.timeout(3000) });
          expect(await response.text()).toBe(`${text}\n`);
        }
      });
    }

    /** Nothing here waits or tries again, so it shows what `--ready` has waited for. */
    async function expectNetworkReady(nodes) {
      const { items } = await cluster.get("daemonsets", "kindnet", "kube-proxy", "--namespace=kube-system");
      expect(items.map(({ status }) => status.numberReady)).toEqual([nodes, nodes]);
    }

    test("create --ready returns only once the pod network works", async () => {
      await expectNetworkReady(workers + 1);
      expect(await cluster.runPod(RESOLVE_KUBERNETES, { node: nodeName(lastNode) })).toContain("10.96.0.1");
    });

    // Falling back would hide a fault that only some version has.
    test("the control plane came up by the fast path", () => {
      expect(creationLog).not.toContain('Going on without the speed-up "first-phases"');
    });

    describe("with a website", () => {
      beforeAll(() =>
        cluster.apply(
          ...website(nodeName(lastNode)),
          deployment("client", nodeName("control-plane"), "exec sleep 1d"),
        ),
      );

      test("a loaded image runs", async () => {
        await buildNote(cluster.engine, image, "loaded");
        try {
          await cluster.kindred(["load", "docker-image", image]);
        } finally {
          await cluster.engine(["rmi", image]);
        }
        expect(await readNote(cluster, image, lastNode)).toBe("loaded");
      });

      test("a persistent volume is provisioned", async () => {
        await publish("first");
        expect((await cluster.get("pvc", "web")).status.phase).toBe("Bound");
      });

      test("a pod reaches another by its addresses and by its Service's name", () =>
        expectPodsReach("first"));

      test("the host reaches a LoadBalancer", () => expectHostReaches("first"));

      test("a NetworkPolicy keeps out all but the pods that it admits", async ({ skip }) => {
        skip(!networkPolicy, "this kernel cannot queue packets");
        const { rules } = await cluster.get("clusterrole", "kindnet");
        const reads = rules.flatMap(({ resources }) => resources);
        skip(!reads.includes("networkpolicies"), "images from before kind 0.24 do not enforce it");

        const metadata = { name: "web" };
        const admit = (app) =>
          cluster.apply({
            apiVersion: "networking.k8s.io/v1",
            kind: "NetworkPolicy",
            metadata,
            spec: {
              podSelector: { matchLabels: { app: "web" } },
              ingress: [{ from: [{ podSelector: { matchLabels: { app } } }] }],
            },
          });
        try {
          await admit("another");
          await eventually(() => expect(wget("web")).rejects.toThrow("timed out"));
          await admit("client");
          await expectPodsReach("first");
        } finally {
          await cluster.kubectl(["delete", "networkpolicy", metadata.name]);
        }
      });

      test("all of it works after a stop and a start", async () => {
        await cluster.kindred(["stop", "cluster"]);
        expect(await stateOf(cluster)).toBe("stopped");
        await cluster.kindred(["start", "cluster", "--ready"]);
        await expectPodsReach("first");
        await expectHostReaches("first");
      });

      test("all of it comes back from a snapshot, as it was then", async () => {
        await cluster.kindred(["create", "snapshot", "first"]);
        await publish("second");
        await cluster.delete();
        await cluster.kindred(["create", "cluster", "--from-snapshot", "first", "--ready"]);
        expect(await readNote(cluster, image, lastNode)).toBe("loaded");
        await expectPodsReach("first");
        await expectHostReaches("first");
      });

      if (workers > 0) {
        test("the first pod on a new node reaches the website", async () => {
          const { stdout: node } = await cluster.kindred(["create", "node", "--ready"]);
          expect(node).toBe(nodeName("worker2"));
          await expectNetworkReady(workers + 2);
          expect(await cluster.runPod("wget -q -T 10 -O - http://web/", { node })).toBe("first");
        });
      }
    });
  });
}
