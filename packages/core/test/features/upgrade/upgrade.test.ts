import { describe, expect, test } from "vitest";
import { Work } from "../../../src/base/work.ts";
import { upgradeImageObjects } from "../../../src/features/upgrade/image-objects.ts";
import { checkVersions } from "../../../src/features/upgrade/versions.ts";
import { parseKubernetesVersion } from "../../../src/plan/kubeadm/version.ts";
import { API_MANIFEST, MISTYPED, NEXT_IMAGE, withChanges } from "../../world/changes.ts";
import { DATA, IMAGE, nodeImage } from "../../world/nodes.ts";
import { failureOf, NODE, world } from "../../world/world.ts";

const [image] = NEXT_IMAGE.names;
const V1BETA4_IMAGE = { ...nodeImage("v1.36.0"), names: ["example.test/node:v1.36.0"] };

async function running(options, version) {
  const made = await world({ version, images: [NEXT_IMAGE, V1BETA4_IMAGE] });
  withChanges(made);
  await made.create(options);
  made.provider.container(NODE).writeFile(DATA, "kept");
  const images = async () => (await made.cluster.internalNodes()).map((node) => node.image);
  const configured = async () => (await made.cluster.config()).cluster.nodes.map((node) => node.image);
  return Object.assign(made, { images, configured });
}

test("every node gets the image, and keeps its data, address and ports", async () => {
  const made = await running({ controlPlanes: 3, workers: 1 });
  await made.cluster.addPort({ hostPort: 8080, nodePort: 30080 });
  const state = async () => ({
    addresses: (await made.cluster.nodes()).map(({ network }) => network),
    ports: await made.cluster.ports(),
    containers: await made.containers(),
    volumes: (await made.provider.volumes.list({}, {})).length,
    data: made.provider.container(NODE).readFile(DATA),
  });
  const before = await state();
  expect(await made.cluster.upgrade({ image })).toEqual({ version: "v1.35.0", changed: true });
  expect(await state()).toEqual(before);
  expect(await made.configured()).toEqual([image, image, image, image]);
  expect(before.containers.map((name) => made.provider.container(name).spec.image)).not.toContain(IMAGE);
  expect(made.provider.container(`${NODE}3`).readFile(API_MANIFEST)).toContain("v1.35.0");
  expect(await made.cluster.upgrade({ image })).toMatchObject({ changed: false });
});

test("with controlPlaneOnly an added worker keeps its image, also in the exported config", async () => {
  const made = await running();
  await made.cluster.addNode();
  await made.cluster.upgrade({ image, controlPlaneOnly: true });
  expect(await made.images()).toEqual([image, IMAGE]);
  expect(JSON.stringify(await made.cluster.exportConfig())).toContain(IMAGE);
  await made.cluster.upgrade({ image });
  expect(await made.images()).toEqual([image, image]);
});

test("if an API server does not start, the nodes before it are put back too", async () => {
  const made = await running({ controlPlanes: 2, workers: 1 });
  made.beforeExec = (command, name) => {
    const node = made.provider.container(name);
    if (name === `${NODE}2` && node.spec.image === image && command.endsWith("programs.sh start"))
      node.writeFile(API_MANIFEST, node.readFile(API_MANIFEST).replace("v1.35.0", MISTYPED));
  };
  expect(await failureOf(made.cluster.upgrade({ image }))).toMatchObject({
    code: "CONTROL_PLANE_FAILED",
    message: expect.stringContaining(`unknown flag: --${MISTYPED}`),
  });
  expect([await made.images(), await made.configured()]).toEqual([
    [IMAGE, IMAGE, IMAGE],
    [IMAGE, IMAGE, IMAGE],
  ]);
  expect(made.provider.container(NODE).readFile(DATA)).toBe("kept");
  expect(await made.cluster.upgrade({ image: IMAGE })).toMatchObject({ changed: false });
});

test("an upgrade that is cancelled in its last wait stays done", async () => {
  const made = await running();
  const cancellation = new AbortController();
  let waits = 0;
  const onEvent = ({ type, title }) => {
    if (type === "step-started" && title === "Waiting for nodes and DNS" && ++waits === 2)
      cancellation.abort();
  };
  await expect(made.cluster.upgrade({ image, signal: cancellation.signal, onEvent })).rejects.toThrow();
  expect([await made.images(), await made.configured()]).toEqual([[image], [image]]);
});

test("a patch that the new kubeadm would pass over is refused", async () => {
  const patch = {
    kind: "ClusterConfiguration",
    apiVersion: "kubeadm.k8s.io/v1beta3",
    apiServer: { certSANs: ["a.test"] },
  };
  const made = await running({ cluster: { kubeadmConfigPatches: [JSON.stringify(patch)] } }, "v1.35.0");
  expect(await failureOf(made.cluster.upgrade({ image: V1BETA4_IMAGE.names[0] }))).toMatchObject({
    code: "UPGRADE_REFUSED",
    message: expect.stringContaining("v1beta3"),
  });
  expect(await made.images()).toEqual([IMAGE]);
});

test("a stopped cluster, one that kind made, and a call with no version are refused", async () => {
  const made = await running();
  expect(await failureOf(made.cluster.upgrade({}))).toMatchObject({ code: "INVALID_ARGUMENT" });
  await made.cluster.stop();
  expect(await failureOf(made.cluster.upgrade({ image }))).toMatchObject({ code: "NOT_RUNNING" });
  const labels = { "io.x-k8s.kind.cluster": "theirs", "io.x-k8s.kind.role": "control-plane" };
  const { containers } = made.provider;
  await containers.start(
    await containers.create({ name: "theirs-control-plane", image: IMAGE, labels }, {}),
    {},
  );
  expect(await failureOf(made.kindred.cluster("theirs").upgrade({ image }))).toMatchObject({
    code: "MADE_BY_KIND",
  });
});

describe("the versions", () => {
  const check = (controlPlane, worker, to, controlPlaneOnly) => () =>
    checkVersions(
      [
        { name: "cp", role: "control-plane", version: parseKubernetesVersion(controlPlane) },
        { name: "w", role: "worker", version: parseKubernetesVersion(worker) },
      ],
      { cluster: "dev", to: parseKubernetesVersion(to), controlPlaneOnly },
    );

  test.each([
    ["1.33.4", "1.33.4", "1.33.12"],
    ["1.33.12", "1.31.0", "1.34.0"],
    ["1.33.4", "1.31.0", "1.34.0-rc.1", true],
  ])("%s with workers of %s may go to %s", (...versions) => {
    expect(check(...versions)).not.toThrow();
  });

  test.each([
    [/downgraded/, "1.33.12", "1.33.4", "1.33.9"],
    [/"w".*downgraded/, "1.33.4", "1.34.3", "1.34.0"],
    [/skip a minor/, "1.33.4", "1.33.4", "1.35.0"],
    [/at most 3/, "1.33.4", "1.30.0", "1.34.0", true],
  ])("%s: %s with workers of %s may not go to %s", (reason, ...versions) => {
    expect(check(...versions)).toThrow(reason);
  });
});

test("the pod network gets the new image's version, and keeps what its user changed", async () => {
  const path = "/apis/apps/v1/namespaces/kube-system/daemonsets/kindnet";
  const daemonSet = (image, more) => ({
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: "kindnet", namespace: "kube-system" },
    spec: { template: { spec: { containers: [{ name: "cni", image }], ...more } } },
  });
  const volumes = (more) => [{ name: "dropped", hostPath: { path: "/run", ...more } }];
  const live = daemonSet("old", { hostname: "mine", volumes: volumes({ type: "" }) });
  const api = {
    async request(request) {
      if (request.method === "PATCH") live.spec = request.body[0].value;
      return request.path === path ? live : undefined;
    },
    apply: async () => undefined,
  };
  const [from, to] = [daemonSet("old", { volumes: volumes() }), daemonSet("new", { volumes: [] })].map(
    (object) => ({ "default-cni.yaml": JSON.stringify(object) }),
  );
  await upgradeImageObjects(new Work({ emit() {} }), api, { from, to, cluster: { networking: {} } });
  expect(live).toEqual(daemonSet("new", { hostname: "mine", volumes: [] }));
});
