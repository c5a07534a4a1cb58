import { expect, test } from "vitest";
import { noteStuckWorkloads } from "../../../src/features/status/notes/workloads.ts";
import { Context } from "../../../src/kernel/context/context.ts";
import { NODE, world } from "../../world/world.ts";

const metadata = { name: "web", namespace: "app" };
const SERVICES = "/api/v1/services";
const INGRESSES = "/apis/networking.k8s.io/v1/ingresses";
const CLAIMS = "/api/v1/persistentvolumeclaims";
const CLASSES = "/apis/storage.k8s.io/v1/storageclasses";
const AUTOSCALERS = "/apis/autoscaling/v2/horizontalpodautoscalers";

const service = { metadata, spec: { type: "LoadBalancer" }, status: { loadBalancer: {} } };
const addressed = { status: { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } } };
const claim = (storageClassName, phase = "Pending") => ({
  metadata,
  spec: { accessModes: ["ReadWriteMany"], storageClassName },
  status: { phase },
});
const storageClass = (name, provisioner) => ({ metadata: { name }, provisioner });
const standard = storageClass("standard", "rancher.io/local-path");
const autoscaler = (type) => ({ metadata, spec: { metrics: [{ type }] } });

const STUCK = {
  [SERVICES]: [service],
  [INGRESSES]: [{ metadata }],
  [CLAIMS]: [claim("standard")],
  [CLASSES]: [standard],
  [AUTOSCALERS]: [autoscaler("Resource")],
};

/** Asks for the notes on an API that holds these lists. It does not need a whole status. */
async function notesOn(lists, { groups = [], objects = {}, addons = {}, members, paths = [] } = {}) {
  const request = async ({ path }) => {
    paths.push(path);
    const [bare] = path.split("?");
    return bare === "/apis"
      ? { groups: groups.map((name) => ({ name })) }
      : (objects[bare] ?? { items: lists[bare] });
  };
  const record = { config: { extensions: { addons } } };
  return noteStuckWorkloads(new Context({ cluster: { name: "dev" } }), { api: { request }, members, record });
}

test("each stuck workload is noted with its command", async () => {
  const notes = await notesOn({ ...STUCK, [SERVICES]: Array(5).fill(service) });
  expect(notes.map(({ status, remedy }) => [status, remedy.split("\n")[0]])).toEqual(
    ["cloud-provider", "ingress", "shared-storage", "metrics"].map((flag) => [
      "warning",
      `kindred update cluster --${flag} --name dev`,
    ]),
  );
  expect(notes[0].message).toContain("Services app/web, app/web, app/web and 2 more have no address");
});

test("a cluster with nothing stuck is asked for one page of each kind", async () => {
  const paths = [];
  expect(await notesOn({}, { paths })).toEqual([]);
  expect(paths).toEqual(Array(5).fill(expect.stringContaining("?limit=500")));
});

const LOCAL_PATH_CONFIG = "/api/v1/namespaces/local-path-storage/configmaps/local-path-config";
const PROVIDED = { ...metadata, finalizers: ["service.kubernetes.io/load-balancer-cleanup"] };

test.for([
  ["services", "another Service has an address", { [SERVICES]: [service, { ...service, ...addressed }] }],
  ["services", "a provider has seen it", { [SERVICES]: [{ ...service, metadata: PROVIDED }] }],
  [
    "services",
    "it has a class",
    { [SERVICES]: [{ metadata, spec: { ...service.spec, loadBalancerClass: "a/b" } }] },
  ],
  ["services", "MetalLB is there", {}, { groups: ["metallb.io"] }],
  ["services", "the addon is on", {}, { addons: { cloudProvider: true } }],
  ["ingress", "there is a class", { "/apis/networking.k8s.io/v1/ingressclasses": [{ metadata }] }],
  ["ingress", "Istio is there", {}, { groups: ["networking.istio.io"] }],
  ["ingress", "it has an address", { [INGRESSES]: [{ metadata, ...addressed }] }],
  ["claims", "its class is the user's", { [CLASSES]: [storageClass("standard", "nfs.csi.k8s.io")] }],
  ["claims", "it is bound", { [CLAIMS]: [claim("standard", "Bound")] }],
  ["claims", "a volume waits for it", { "/api/v1/persistentvolumes": [claim("standard", "Available")] }],
  [
    "claims",
    "its class is shared",
    { [CLAIMS]: [claim("shared")], [CLASSES]: [storageClass("shared", "a/b")] },
  ],
  [
    "claims",
    "local volumes are shared",
    {},
    { objects: { [LOCAL_PATH_CONFIG]: { data: { "config.json": '{"sharedFileSystemPath": "/mnt"}' } } } },
  ],
  ["metrics", "the user runs a metrics server", {}, { groups: ["metrics.k8s.io"] }],
  ["metrics", "its metrics are external", { [AUTOSCALERS]: [autoscaler("External")] }],
])("there is no note on %s if %s", async ([id, , lists, options]) => {
  const others = ["services", "ingress", "claims", "metrics"].filter((other) => other !== id);
  expect((await notesOn({ ...STUCK, ...lists }, options)).map((note) => note.id)).toEqual(others);
});

test.for([
  ["Always", 0, 1],
  ["Always", 1, 0],
  ["IfNotPresent", 0, 0],
])("a failing pull with the policy %s, of an image for which crictl exits with %i", async (row) => {
  const [imagePullPolicy, exitCode, count] = row;
  const pod = {
    metadata: {
      ...metadata,
      labels: { "pod-template-hash": "5d4" },
      ownerReferences: [{ kind: "ReplicaSet", name: "my-web-5d4" }],
    },
    spec: { nodeName: NODE, containers: [{ name: "main", image: "localhost:5000/app", imagePullPolicy }] },
    status: { containerStatuses: [{ name: "main", state: { waiting: { reason: "ImagePullBackOff" } } }] },
  };
  const containers = [{ name: NODE, running: true, exec: async () => ({ exitCode }) }];
  const note = {
    message: expect.stringContaining("the default for :latest"),
    remedy: expect.stringContaining("-n app patch deployment my-web -p"),
  };
  expect(await notesOn({ "/api/v1/pods": [pod, pod] }, { members: { containers } })).toMatchObject(
    Array(count).fill(note),
  );
});

test("a note leaves a status healthy", async () => {
  const { create, cluster, api } = await world();
  await create();
  api.objects.set(SERVICES, { items: [service] });
  api.objects.set("/apis", { groups: [] });
  expect(await cluster.status()).toMatchObject({
    ok: true,
    checks: expect.arrayContaining([expect.objectContaining({ id: "services", status: "warning" })]),
  });
});
