// Each of kindred's addons goes on, changes and goes off in one running cluster.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { inNode, namesOf } from "../../src/cluster-checks.ts";
import {
  CHECKOUT,
  configFile,
  eventually,
  kindred,
  lines,
  scratchDirectory,
  useCluster,
} from "../../src/index.ts";
import { authorityOf, send, sendUntil } from "../../src/ingress.ts";
import { containersLabelled } from "../../src/load-balancers.ts";
import { pullsOn } from "../../src/pulls.ts";
import { askRegistry, freePort, pushBackend } from "../../src/registries.ts";
import { expectBothRoutes } from "../suites/ingress.ts";

const cluster = useCluster({ name: "addons" });
const NODE = "addons-control-plane";
const update = (...args) => cluster.kindred(["update", "cluster", ...args]);
const updateTo = (extensions) => update("--config", configFile({}, extensions));
const containerId = async () => (await cluster.engine(["inspect", "--format", "{{.Id}}", NODE])).stdout;
const clusterWide = async () =>
  lines(
    await cluster.kubectl([
      "get",
      "namespaces,crds,clusterroles,clusterrolebindings,ingressclasses",
      "--output=name",
    ]),
  );

afterAll(() => kindred(["delete", "registry"], { env: cluster.env }));

test("the registry and a credential provider serve a private image, with no new container", async () => {
  const [port, before] = [await freePort(), await containerId()];
  const [login, image] = [{ username: "dev", password: "secret" }, `localhost:${port}/app:1`];
  const registry = { port, auth: login };
  await updateTo({ registry });
  await pushBackend(cluster.provider, [image], login);
  const pulls = pullsOn(cluster);
  expect(await pulls.fails({ image, node: NODE })).toMatch(/no basic auth|401|authoriz/i);

  const plugin = join(scratchDirectory(), "login");
  const script = readFileSync(join(CHECKOUT, "examples/credential-provider/static-login"), "utf8");
  const env = Object.entries({ REGISTRY_USERNAME: "dev", REGISTRY_PASSWORD: "secret" }).map(
    ([name, value]) => ({ name, value }),
  );
  const extensions = {
    registry,
    credentialProviders: [{ path: plugin, matchImages: [`localhost:${port}`], env }],
  };
  writeFileSync(plugin, "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  await updateTo(extensions);
  writeFileSync(plugin, script);
  expect((await updateTo(extensions)).stdout).toContain(
    "credentialProviders: put its changed files on the nodes",
  );
  await pulls.succeeds({ image, node: NODE });
  expect((await updateTo(extensions)).stdout).toContain("already as asked");

  await update("--no-registry", "--no-credential-providers");
  expect(await inNode(cluster, "control-plane", "pgrep -ax kubelet")).not.toContain("credential-provider");
  expect(
    await inNode(cluster, "control-plane", `grep -rl ${port} /etc/containerd /etc/kindred || true`),
  ).toBe("");
  expect((await cluster.kubectl(["get", "configmaps", "-n", "kube-public"])).stdout).not.toContain(
    "registry",
  );
  expect(await containerId()).toBe(before);
  expect((await askRegistry(port, "app/tags/list", login)).status, "its images stay").toBe(200);
});

test("simulated nodes come, take another size, and go", async () => {
  const before = await clusterWide();
  const sizes = async () =>
    (await cluster.get("nodes", "--selector=type=kwok")).items.map(({ status }) => status.allocatable.cpu);
  await updateTo({ simulatedNodes: { replicas: 2, cpu: 4 } });
  expect(await sizes()).toEqual(["4", "4"]);
  await updateTo({ simulatedNodes: { replicas: 3, cpu: 8 } });
  expect(await sizes()).toEqual(["8", "8", "8"]);
  await update("--no-simulated-nodes");
  expect(await namesOf(cluster, "nodes")).toEqual([NODE]);
  expect(await clusterWide()).toEqual(before);
});

test("the cloud provider serves a Service, and lets go of it", async () => {
  await cluster.kubectl(["create", "service", "loadbalancer", "door", "--tcp=80"]);
  const addresses = async () => (await cluster.get("service", "door")).status.loadBalancer.ingress ?? [];
  await update("--cloud-provider");
  await eventually(async () => expect(await addresses()).not.toEqual([]));
  await update("--no-cloud-provider");
  expect(await addresses()).toEqual([]);
  expect(await containersLabelled(cluster, "io.kindred.ccm.service")).toEqual([]);
  await cluster.kubectl(["delete", "service", "door", "--timeout=30s"]);
});

test("the ingress comes, moves to other ports with its CA, and leaves only the user's routes", async () => {
  const before = await clusterWide();
  expect((await update("--ingress")).stderr).toMatch(/Ingress: +http:\/\/localhost$/m);
  const ca = await expectBothRoutes(cluster);

  await update("--ingress=9080:9443");
  expect(await authorityOf(cluster)).toBe(ca);
  expect((await sendUntil(200, "https://route.localhost:9443", { ca })).body).toBe("hello\n");

  const routes = "httproutes.gateway.networking.k8s.io";
  expect((await update("--no-ingress")).stderr).toContain(`Kept CustomResourceDefinition ${routes}`);
  await expect(send("http://app.localhost:9080")).rejects.toThrow("ECONNREFUSED");
  expect([await namesOf(cluster, "ingresses"), await namesOf(cluster, "httproutes")]).toEqual([
    ["app"],
    ["route"],
  ]);
  expect((await clusterWide()).filter((name) => !name.endsWith(routes))).toEqual(before);
});
