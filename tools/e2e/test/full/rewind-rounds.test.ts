// Random changes, a rewind, and a comparison of everything, many times on one cluster.
// E2E_SEED repeats a run's choices, and E2E_ROUNDS sets its length.
// E2E_PROFILES names a folder for heap profiles of the API server and the kubelet, taken every 40 rounds.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { eventually, inLab, program, scratchDirectory, useCluster } from "../../src/index.ts";
import { inNode, sleeper } from "../../src/cluster-checks.ts";
import { containersLabelled, portsOn, serverPod } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";
import { everyNode, everyObject, expectSameObjects, libraryFor } from "../suites/cluster-state.ts";
import { DEAD_WEBHOOK, definition, nodePortService, object, stubbornPod } from "../suites/rewind.ts";

const SEED = process.env.E2E_SEED ?? "1";
const ROUNDS = Number(process.env.E2E_ROUNDS ?? 200);
/** A shorter run ends while etcd's history and the API server's caches are still filling. */
const CAN_LEVEL_OFF = ROUNDS >= 200;
/** A fifth of the run. The third and the last are compared. */
const SPAN = Math.ceil(ROUNDS / 5);
const PROFILES = process.env.E2E_PROFILES;
/** The run goes on after a failed round, since the next rewind must mend what that left. */
const MOST_FAILURES = 5;
const NODE = "/api/v1/nodes/rounds-control-plane";
const SHOP = "/api/v1/namespaces/shop";
const APPS = "/apis/apps/v1/namespaces/shop";
const SLICES = "/apis/discovery.k8s.io/v1/namespaces/shop/endpointslices";
const WIDGET = "/apis/rewind.test/v1/namespaces/shop/widgets/kept";
const inShop = { metadata: { namespace: "shop" } };
const MIB = 2 ** 20;

const cluster = inLab && useCluster({ name: "rounds", args: ["--cloud-provider"] });
const helm = (...args) => program("helm")(args, { env: cluster.env });

let draws = 0;
const random = (below) => createHash("sha256").update(`${SEED}/${draws++}`).digest().readUInt32BE() % below;

let drawsBeforeThirdSpan;
/** The API server's watch cache grows with the rate of changes, so memory is comparable only under the same work. */
function repeatThirdSpan(round) {
  if (!CAN_LEVEL_OFF || round <= 2 * SPAN || round % SPAN !== 1) return;
  draws = drawsBeforeThirdSpan ??= draws;
}

function balanced(name) {
  return object("v1", "Service", name, {
    ...inShop,
    spec: { type: "LoadBalancer", selector: { app: "web" }, ports: portsOn(80) },
  });
}

function apiService(group, service) {
  const spec = {
    group,
    version: "v1",
    groupPriorityMinimum: 1,
    versionPriority: 1,
    insecureSkipTLSVerify: true,
    service,
  };
  return object("apiregistration.k8s.io/v1", "APIService", `v1.${group}`, { spec });
}

/** Serves an API group with one object, on the gateway of the cluster's network. */
async function aggregatedApi() {
  const [key, cert] = ["key", "cert"].map((name) => join(scratchDirectory(), name));
  await program("openssl")([
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-subj",
    "/CN=api",
    "-keyout",
    key,
    "-out",
    cert,
  ]);
  const replies = {
    "/apis/extra.test/v1": {
      kind: "APIResourceList",
      groupVersion: "extra.test/v1",
      resources: [{ name: "things", kind: "Thing", namespaced: false, verbs: ["list"] }],
    },
    "/apis/extra.test/v1/things": { items: [{ metadata: { name: "one" } }] },
  };
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }, response) => {
    const reply = replies[url.split("?")[0]];
    response
      .writeHead(reply ? 200 : 404, { "content-type": "application/json" })
      .end(JSON.stringify(reply ?? {}));
  });
  const ip = await inNode(cluster, "control-plane", "ip -4 route show default | cut -d ' ' -f 3");
  await once(server.listen(0, ip), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return [
    object("v1", "Service", "extra", { spec: { ports: [{ port: 443 }] } }),
    object("v1", "Endpoints", "extra", {
      subsets: [{ addresses: [{ ip }], ports: [{ port: server.address().port }] }],
    }),
    apiService("extra.test", { namespace: "default", name: "extra" }),
  ];
}

function writeChart() {
  const chart = scratchDirectory();
  mkdirSync(join(chart, "templates"));
  writeFileSync(
    join(chart, "Chart.yaml"),
    JSON.stringify({ apiVersion: "v2", name: "app", version: "1.0.0" }),
  );
  const settings = object("v1", "ConfigMap", "{{ .Release.Name }}", { data: { word: "{{ .Values.word }}" } });
  writeFileSync(join(chart, "templates/settings.yaml"), JSON.stringify(settings));
  writeFileSync(join(chart, "templates/app.yaml"), JSON.stringify(sleeper("{{ .Release.Name }}")));
  return chart;
}

async function setUp(api, chart) {
  const workload = (kind, name, spec, pod) =>
    object("apps/v1", kind, name, {
      ...inShop,
      spec: {
        ...spec,
        selector: { matchLabels: { app: name } },
        template: { metadata: { labels: { app: name } }, spec: pod },
      },
    });
  const database = sleeper("db").spec.template.spec;
  database.containers[0].volumeMounts = [{ name: "data", mountPath: "/data" }];
  const claim = {
    metadata: { name: "data" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } },
  };
  await api.apply([
    object("v1", "Namespace", "shop"),
    definition("widgets", "Widget"),
    object("rewind.test/v1", "Widget", "kept", {
      metadata: { namespace: "shop", finalizers: ["rewind.test/never"] },
      size: 1,
    }),
    object("v1", "Secret", "password", { ...inShop, stringData: { word: "first" } }),
    object("coordination.k8s.io/v1", "Lease", "unheld", { ...inShop, spec: { holderIdentity: "first" } }),
    workload("Deployment", "web", { replicas: 2 }, serverPod()),
    workload("StatefulSet", "db", { serviceName: "db", volumeClaimTemplates: [claim] }, database),
    balanced("web"),
    ...(await aggregatedApi()),
  ]);
  await helm("install", "release", chart, "--set=word=first");
  await eventually(() => inDatabase("echo first >/data/rows; mkdir /data/index"));
  await eventually(() => api.request({ path: "/apis/extra.test/v1/things" }));
  const { status } = await api.request({ path: `${SHOP}/services/web` });
  return status.loadBalancer.ingress[0].ip;
}

const inDatabase = (script) =>
  cluster.kubectl(["exec", "--namespace=shop", "db-0", "--", "sh", "-ec", script]);

function changesFor(api, chart) {
  const patch = (path, body) => api.request({ method: "PATCH", path, body });
  const remove = (path) => api.request({ method: "DELETE", path });
  const template = (annotations) => ({ spec: { template: { metadata: { annotations } } } });
  // Those that rely on something come before those that take it away.
  return {
    "write data": () => inDatabase("echo more >>/data/rows; rmdir /data/index; touch /data/new"),
    "upgrade the release": () => helm("upgrade", "release", chart, "--set=word=second"),
    "install a release": () =>
      helm("install", "another", chart, "--set=word=x", "--namespace=helm", "--create-namespace"),
    "uninstall the release": () => helm("uninstall", "release"),
    "add a pod with a host port": () => api.apply([stubbornPod("stubborn", 8123)]),
    "add a node port": () => api.apply([nodePortService("ports")]),
    "add a load balancer": () => api.apply([balanced("second")]),
    "add 200 ConfigMaps": () =>
      api.apply(Array.from({ length: 200 }, (_, index) => object("v1", "ConfigMap", `c${index}`))),
    "add a definition": () =>
      api.apply([definition("gadgets", "Gadget"), object("rewind.test/v1", "Gadget", "new")]),
    "change a Secret": () => patch(`${SHOP}/secrets/password`, { stringData: { word: "second" } }),
    "change a Lease": () =>
      patch("/apis/coordination.k8s.io/v1/namespaces/shop/leases/unheld", { spec: { holderIdentity: "x" } }),
    "change a custom object": () => patch(WIDGET, { size: 2 }),
    "change a selector": () => patch(`${SHOP}/services/web`, { spec: { selector: { app: "db" } } }),
    "label a pod": () => patch(`${SHOP}/pods/db-0`, { metadata: { labels: { new: "yes" } } }),
    "scale the Deployment": () =>
      patch(`${APPS}/deployments/web`, { spec: { replicas: [0, 1, 4][random(3)] } }),
    "scale the StatefulSet": () =>
      patch(`${APPS}/statefulsets/db`, { spec: { replicas: [0, 2][random(2)] } }),
    "roll the Deployment": () => patch(`${APPS}/deployments/web`, template({ rolled: "yes" })),
    "label the Node": () => patch(NODE, { metadata: { labels: { new: "yes", "kubernetes.io/os": null } } }),
    "taint and cordon the Node": () =>
      patch(NODE, { spec: { unschedulable: true, taints: [{ key: "new", effect: "NoSchedule" }] } }),
    "delete a pod": () => remove(`${SHOP}/pods/db-0`),
    "delete the claim": () => remove(`${SHOP}/persistentvolumeclaims/data-db-0`),
    "delete the Deployment": () => remove(`${APPS}/deployments/web`),
    "delete the load balancer": () => remove(`${SHOP}/services/web`),
    "delete a ClusterRole": () => remove("/apis/rbac.authorization.k8s.io/v1/clusterroles/view"),
    "delete an object whose finalizer never ends": () => remove(WIDGET),
    "delete the definition": () =>
      remove("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.rewind.test"),
    "delete the aggregated API": () => remove("/apis/apiregistration.k8s.io/v1/apiservices/v1.extra.test"),
    "delete the namespace": () => remove(SHOP),
    "add a dead aggregated API": () =>
      api.apply([apiService("dead.test", { namespace: "default", name: "nobody" })]),
    "add a dead webhook": () => api.apply([DEAD_WEBHOOK]),
  };
}

async function expectEndpointsAtPods(api, message) {
  const list = async (path) => (await api.request({ path })).items;
  const slices = await list(`${SLICES}?labelSelector=kubernetes.io/service-name%3Dweb`);
  const listed = slices.flatMap(({ endpoints }) => endpoints.flatMap(({ addresses }) => addresses));
  const pods = await list(`${SHOP}/pods?labelSelector=app%3Dweb`);
  expect(listed.sort(), message).toEqual(pods.map(({ status }) => status.podIP).sort());
}

/** What the node's services and controllers have complained of. */
const COMPLAINTS = `journalctl --no-pager --unit=containerd | grep -A 25 -E 'panic:|fatal error:|Main process exited' | head -60
tail -n 15 /var/log/pods/kube-system_kube-controller-manager-*/*/*.log`;

// etcd keeps five to ten minutes of history, and the kubelet clears the logs of ended pods once a minute.
const FOOTPRINT = `du -sxb --exclude=/var/lib/etcd --exclude=/var/log /var 2>/dev/null | cut -f 1
stat -c %s /var/lib/etcd/member/snap/db
pgrep --count containerd-shim`;
const MEMORY = `cat /proc/[0-9]*/status 2>/dev/null | awk '/^Name/ { name = $2 } /^RssAnon/ { sums[name] += $2 }
  END { for (name in sums) print name, sums[name] }'`;

/** In MiB. `programs` has the private memory of each that holds 10 or more. */
async function footprint() {
  const inside = async (script) => (await inNode(cluster, "control-plane", script)).split("\n");
  const [disk, etcd, shims] = (await inside(FOOTPRINT)).map(Number);
  const all = (await inside(MEMORY)).map((line) => line.split(" ")).map(([name, kib]) => [name, kib / 1024]);
  const memory = all.reduce((sum, [, size]) => sum + size, 0);
  const programs = Object.fromEntries(
    all.filter(([, size]) => size >= 10).map(([name, size]) => [name, Math.round(size)]),
  );
  return { memory, disk: disk / MIB, etcd: etcd / MIB, shims, programs };
}

/** What the Go programs have in use, which tells a leak from a heap that has not been collected yet. */
async function inUse(api, round) {
  const found = {};
  for (const [name, root] of Object.entries({ apiserver: "", kubelet: `${NODE}/proxy` })) {
    const metrics = await api.request({ path: `${root}/metrics` });
    const read = (metric) => Number(new RegExp(`^${metric} (.+)`, "m").exec(metrics)?.[1]);
    found[name] = {
      heap: Math.round(read("go_gc_heap_live_bytes") / MIB),
      goroutines: read("go_goroutines"),
    };
    if (!PROFILES || round % 40 !== 0) continue;
    mkdirSync(PROFILES, { recursive: true });
    const profile = await api.request({ path: `${root}/debug/pprof/heap?debug=1` });
    writeFileSync(join(PROFILES, `${name}-${round}.txt`), profile);
  }
  return found;
}

test.runIf(inLab)(
  `${ROUNDS} rewinds leave no difference${CAN_LEVEL_OFF ? ", and memory levels off under the same work" : ""} (lab only: needs Helm)`,
  { timeout: 300_000 + ROUNDS * 90_000 },
  async () => {
    const handle = libraryFor(cluster);
    const [api, chart] = [await handle.api(), writeChart()];
    const host = await setUp(api, chart);
    await handle.checkpoint("base");
    const balancers = () => containersLabelled(cluster, "io.kindred.ccm.service");
    const before = {
      objects: await everyObject(api),
      nodes: await everyNode(handle),
      balancers: await balancers(),
    };
    const { shims } = await footprint();
    const footprints = [];

    const playRound = async (round) => {
      const story = [`Seed ${SEED}, round ${round}:`];
      for (const [name, change] of Object.entries(changesFor(api, chart))) {
        if (random(6) !== 0) continue;
        story.push(name);
        // An earlier change may have taken its object away.
        await change().catch((error) => expect(error.code, error.message).toBe("NOT_FOUND"));
      }
      // Controllers are caught at every stage of their work. A namespace is emptied after 5 seconds.
      await sleep([0, 0, 100, 300, 1000, 2000, 5100][random(7)]);
      const started = performance.now();
      const onEvent = ({ type, status, message = status }) =>
        message && story.push(`${Math.round(performance.now() - started)} ms ${type}: ${message}`);
      const explain = async (cause) => {
        const complaints = await inNode(cluster, "control-plane", COMPLAINTS).catch(String);
        throw new Error([...story, complaints].join("\n"), { cause });
      };
      await handle.rewind({ onEvent }).catch(explain);

      const told = story.join("\n");
      if (process.env.E2E_VERBOSE) console.log(`${told}\ntook ${Math.round(performance.now() - started)} ms`);
      expectSameObjects(await everyObject(api), before.objects, told);
      expect(await everyNode(handle), told).toEqual(before.nodes);
      await expectEndpointsAtPods(api, told);
      expect(await balancers(), told).toEqual(before.balancers);
      expect(told).not.toContain("warning:");
      await eventually(() => ask({ host })).catch(explain);
    };
    const failures = [];
    for (let round = 1; round <= ROUNDS && failures.length < MOST_FAILURES; round++) {
      repeatThirdSpan(round);
      await playRound(round).catch(async (error) => {
        failures.push(round);
        console.error(error);
        await handle.rewind();
      });
      footprints.push(await footprint());
      if (round % 10 !== 0) continue;
      const used = await inUse(api, round).catch(String);
      console.log(`Round ${round}, in MiB: ${JSON.stringify({ ...footprints.at(-1), used })}`);
    }

    expect.soft(failures, "the rounds that failed").toEqual([]);
    expect(footprints).toHaveLength(ROUNDS);
    expect((await helm("get", "values", "release")).stdout).toContain("word: first");
    // The least of several rounds, since Go's heaps rise and fall. The first rounds only warm the caches.
    const least = (rounds, what) => Math.min(...rounds.map((each) => each[what]));
    const growth = (what) =>
      least(footprints.slice(-SPAN), what) - least(footprints.slice(2 * SPAN, 3 * SPAN), what);
    console.log(`Memory after each round: ${footprints.map(({ memory }) => Math.round(memory)).join(" ")}`);
    expect.soft(least(footprints.slice(-SPAN), "shims")).toBeLessThanOrEqual(shims);
    // The early rounds add about 1.5 MiB each. The late ones must add under a sixth of that.
    if (CAN_LEVEL_OFF) expect.soft(growth("memory") / (2 * SPAN)).toBeLessThan(0.25);
    expect.soft(growth("disk")).toBeLessThan(5);
    expect.soft(growth("etcd")).toBeLessThan(10);
  },
);
