import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { acquireCluster, deleteTestClusters } from "@kindred/testing";
import {
  createCluster,
  engineContents,
  eventually,
  lines,
  NODE_IMAGE,
  scratchDirectory,
  testCluster,
  toYaml,
  useCluster,
} from "../../src/index.ts";
import { deployFakePods } from "../../src/kwok.ts";
import { privateCa } from "../../src/private-ca.ts";
import { transport } from "../../src/transports.ts";

const HOST = "host.kindred.internal";
const configMap = (name, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, ...metadata },
});
const DEPLOYMENT = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [{ name: "main", image: "none" }] },
    },
  },
};

async function namesOf(cluster, ...args) {
  return lines(await cluster.kubectl(["get", ...args, "--output", "name"]));
}

/** A Deployment gets a pod, which the scheduler looks at, and which goes when the Deployment does. */
async function expectWorkingControllers(cluster) {
  await cluster.apply(DEPLOYMENT);
  await eventually(async () => {
    const { items } = await cluster.get("pods", "--selector", "app=web");
    expect(items).toMatchObject([{ status: { conditions: [{ reason: "Unschedulable" }] } }]);
  });
  await cluster.kubectl(["delete", "deployment", "web"]);
  await eventually(async () =>
    expect(await namesOf(cluster, "pods,replicasets", "--selector", "app=web")).toEqual([]),
  );
}

async function expectHealthy(cluster) {
  const status = JSON.parse((await cluster.kindred(["status", "--output", "json"])).stdout);
  expect(status).toMatchObject({ ok: true, nodes: [{ state: "running" }] });
  return status;
}

/** Serves a webhook that refuses ConfigMaps with a label, on the address that the cluster has for the host. */
async function expectWebhookOnHost(cluster) {
  const { stdout } = await cluster.engine(["exec", `${cluster.name}-control-plane`, "getent", "hosts", HOST]);
  const ca = await privateCa([HOST]);
  const [key, cert] = ["server.key", "server.crt"].map((file) => readFileSync(join(ca.directory, file)));
  const server = createServer({ key, cert }, async (request, response) => {
    const review = await json(request);
    const verdict = { uid: review.request.uid, allowed: false, status: { message: "the host says no" } };
    response.end(JSON.stringify({ apiVersion: review.apiVersion, kind: review.kind, response: verdict }));
  });
  await once(server.listen(0, stdout.split(" ")[0]), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  await cluster.apply({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: "host" },
    webhooks: [
      {
        name: "host.example.com",
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        objectSelector: { matchLabels: { judged: "yes" } },
        rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] }],
        clientConfig: { url: `https://${HOST}:${server.address().port}/`, caBundle: btoa(ca.pem) },
      },
    ],
  });
  const input = JSON.stringify(configMap("judged", { labels: { judged: "yes" } }));
  await eventually(
    () =>
      expect(cluster.kubectl(["create", "--dry-run=server", "--filename", "-"], { input })).rejects.toThrow(
        "the host says no",
      ),
    30_000,
  );
  await cluster.kubectl(["delete", "validatingwebhookconfiguration", "host"]);
}

describe("an API-only cluster", () => {
  const manifest = join(scratchDirectory(), "first.yaml");
  writeFileSync(manifest, toYaml([configMap("first")]));
  const cluster = useCluster({
    name: "api",
    args: ["--api-only", "--wait", "5m"],
    extensions: { manifests: [manifest] },
    ready: false,
    env: { XDG_DATA_HOME: scratchDirectory() },
  });

  test("has its manifests and its default ServiceAccount, and nothing that needs a Node", async () => {
    expect(await namesOf(cluster, "configmap/first", "serviceaccount/default")).toHaveLength(2);
    const kinds = "nodes,pods,daemonsets,deployments,storageclasses,certificatesigningrequests";
    expect(await namesOf(cluster, kinds, "--all-namespaces")).toEqual([]);
    expect(await namesOf(cluster, "services", "--all-namespaces")).toEqual(["service/kubernetes"]);
    await expectHealthy(cluster);
  });

  test("collects garbage, and lets a namespace end", async () => {
    await expectWorkingControllers(cluster);
    await cluster.kubectl(["create", "namespace", "brief"]);
    await cluster.apply(configMap("inside", { namespace: "brief" }));
    await cluster.kubectl(["delete", "namespace", "brief", "--timeout=120s"]);
    expect(await namesOf(cluster, "namespaces")).not.toContain("namespace/brief");
  });

  test("calls a webhook on the host", () => expectWebhookOnHost(cluster));

  test.each([[["create", "node"]], [["create", "port", "8080:30080"]]])("refuses %j", (command) =>
    expect(cluster.kindred(command)).rejects.toThrow("is API-only"),
  );

  test("rewinds to a checkpoint from before its simulated nodes, and gets them again", async () => {
    await cluster.kindred(["create", "checkpoint", "bare"]);
    for (const round of ["first", "second"]) {
      await cluster.kindred(["rewind", "cluster"]);
      expect(await namesOf(cluster, "nodes,deployments")).toEqual([]);
      await cluster.kindred(["scale", "simulated-nodes", "--replicas", "2"]);
      await deployFakePods(cluster.kubectl, round, 3);
    }
    const { checks } = await expectHealthy(cluster);
    expect(checks.filter(({ status }) => status === "warning")).toEqual([]);
  });

  test("stops and starts", async () => {
    await cluster.kindred(["scale", "simulated-nodes", "--replicas", "2"]);
    await cluster.kindred(["stop", "cluster"]);
    await cluster.kindred(["start", "cluster", "--ready"]);
    await expectWebhookOnHost(cluster);
    await deployFakePods(cluster.kubectl, "started", 1);
    await cluster.kindred(["stop", "node", "api-control-plane"]);
    await cluster.kindred(["start", "node", "api-control-plane", "--ready"]);
    await expectHealthy(cluster);
  });

  test("comes back from a snapshot", async () => {
    await cluster.kindred(["create", "snapshot", "api"]);
    await cluster.delete();
    await cluster.kindred(["create", "cluster", "--from-snapshot", "api", "--ready"]);
    expect(await namesOf(cluster, "configmap/first")).toHaveLength(1);
    expect(await namesOf(cluster, "nodes")).toEqual(["node/kwok-node-000000", "node/kwok-node-000001"]);
    await expectWorkingControllers(cluster);
    await deployFakePods(cluster.kubectl, "restored", 1);
  });
});

test("a plain one with simulated nodes has only those", async () => {
  const extensions = { apiOnly: true, plain: true, simulatedNodes: { replicas: 1 } };
  await using cluster = await createCluster({ name: "plain", extensions });
  expect(await namesOf(cluster, "nodes")).toEqual(["node/kwok-node-000000"]);
  await expectWorkingControllers(cluster);
});

test("the fixture takes a set-up whose pods stay Pending", async () => {
  const options = {
    name: "api",
    provider: transport("docker", "CLI").provider,
    image: NODE_IMAGE,
    extensions: { apiOnly: true },
    setup: async (cluster) => (await cluster.api()).apply([DEPLOYMENT]),
  };
  const cluster = await acquireCluster(options);
  onTestFinished(() => cluster.release().then(() => deleteTestClusters(options)));
  const api = await cluster.api();
  const pods = async () => (await api.request({ path: "/api/v1/pods" })).items;
  await api.request({ method: "DELETE", path: "/apis/apps/v1/namespaces/default/deployments/web" });
  await eventually(async () => expect(await pods()).toEqual([]));
  await cluster.reset();
  expect(await pods()).toMatchObject([{ status: { phase: "Pending" } }]);
});

test.each([[["--workers", "1"]], [["--ingress"]]])(
  "with %j, it is refused before any container exists",
  async (args) => {
    const before = await engineContents("docker");
    await expect(testCluster({ name: "refused", args: ["--api-only", ...args] }).create()).rejects.toThrow(
      "apiOnly",
    );
    expect(await engineContents("docker")).toEqual(before);
  },
);
