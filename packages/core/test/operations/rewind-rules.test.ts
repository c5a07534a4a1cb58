import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { repairOf } from "../../src/features/checkpoints/rules.ts";
import { pathAtMark } from "../../src/features/checkpoints/watch-caches.ts";
import { dueNow, inWaves } from "../../src/features/checkpoints/writes.ts";
import { packEntries, unpackEntries } from "../../src/features/checkpoints/store/store.ts";
import { mayWriteVolumes, volumesToSave } from "../../src/features/checkpoints/store/volumes.ts";
import { identityOf, withEditedText } from "../../src/features/checkpoints/etcd/objects.ts";
import { podOf } from "../../src/features/checkpoints/etcd/pods.ts";
import { Message } from "../../src/features/checkpoints/etcd/protobuf.ts";
import { custom, stored } from "../world/etcd.ts";

const bytes = fc.uint8Array({ maxLength: 300, size: "max" }).map((array) => Buffer.from(array));
const SEEDED = { seed: 16, numRuns: 100 };

test("replacing a field leaves the bytes of all others, of any wire type", () => {
  // Field 1 is the varint -1, field 2 has 64 bits, and field 3 has 32.
  const scalars = Buffer.from(
    `08${"ff".repeat(9)}01 11${"07".repeat(8)} 1d${"07".repeat(4)}`.replaceAll(" ", ""),
    "hex",
  );
  const edits = fc.array(fc.tuple(fc.integer({ min: 4, max: 40 }), fc.option(bytes, { nil: undefined })));
  fc.assert(
    fc.property(edits, (edits) => {
      const edited = edits.reduce((message, edit) => message.with(...edit), new Message(scalars));
      for (const [number, payload] of new Map(edits)) expect(edited.get(number)).toEqual(payload);
      expect(edited.bytes.subarray(0, scalars.length)).toEqual(scalars);
    }),
    SEEDED,
  );
  expect(() => new Message(scalars.subarray(0, -1))).toThrow("cut short");
});

test("saved entries come back as they were", async () => {
  const entries = fc.array(
    fc.record({ key: fc.string({ unit: "grapheme" }), revision: fc.maxSafeNat(), value: bytes }),
  );
  await fc.assert(
    fc.asyncProperty(
      entries,
      async (entries) => void expect(await unpackEntries(await packEntries(entries))).toEqual(entries),
    ),
    SEEDED,
  );
});

describe("a repair", () => {
  const repair = (key, saved, current, situation) =>
    repairOf({ key: `/registry/${key}`, value: saved }, current, {
      saved: new Map(),
      realNodes: new Set(["real"]),
      isFirstRound: true,
      ...situation,
    });
  const running = (since) => ({ 1: "Running", 2: { 1: "Ready", 2: "True" }, 7: since, 9: "BestEffort" });
  const pod = ({ metadata, node = "real", status = running("then") } = {}) =>
    stored({ 1: { 5: "uid", ...metadata }, 2: { 10: node }, 3: status });
  const anew = pod({ status: { 1: "Pending", 9: "BestEffort" } });

  test.for([
    ["has only a new status", pod({ status: running("now"), metadata: { 17: "now" } }), undefined],
    [
      "has a new label",
      pod({ status: running("now"), metadata: { 11: { 1: "a" } } }),
      { value: pod({ status: running("now") }), replaces: false },
    ],
    ["is gone", undefined, { value: anew, replaces: false }],
    ["is terminating", pod({ metadata: { 9: "now" } }), { value: anew, replaces: true }],
    ["has a successor", pod({ metadata: { 5: "other" } }), { value: anew, replaces: true }],
    ["has failed", pod({ status: { 1: "Failed" } }), { value: anew, replaces: true }],
    ["is no longer Ready", pod({ status: { 1: "Running" } }), { value: anew, replaces: true }],
    ["is being run anew by a killed rewind", anew, undefined],
  ])("of a pod that %s", ([, current, expected]) => {
    expect(repair("pods/default/a", pod(), current)).toEqual(expected);
  });

  test("unschedules a pod once, and then lets the scheduler have it", () => {
    const waiting = pod({ node: "", status: { 1: "Pending" } });
    expect(repair("pods/default/a", waiting, pod())).toEqual({ value: waiting, replaces: true });
    expect(repair("pods/default/a", waiting, pod(), { isFirstRound: false })).toBeUndefined();
  });

  test("keeps the status of a simulated pod", () => {
    expect(repair("pods/default/a", pod({ node: "fake" }), undefined).value).toEqual(pod({ node: "fake" }));
  });

  test("leaves a lease with whoever renews it", () => {
    const lease = (spec) => stored({ 2: spec });
    expect(
      repair("leases/a/b", lease({ 1: "dead", 4: "then" }), lease({ 1: "live", 4: "now" })),
    ).toBeUndefined();
    expect(repair("leases/a/b", lease({ 1: "first" }), lease({ 1: "second" }))).toBeDefined();
  });

  test("leaves the Endpoints of a Service that has a selector", () => {
    const given = (spec) => ({
      saved: new Map([["/registry/services/specs/a/b", { value: stored({ 2: spec }) }]]),
    });
    const [before, now] = [stored({ 2: "10.0.0.1" }), stored({ 2: "10.0.0.2" })];
    expect(repair("services/endpoints/a/b", before, now, given({ 2: { 1: "app" } }))).toBeUndefined();
    expect(repair("services/endpoints/a/b", before, now, given({}))).toEqual({
      value: before,
      replaces: false,
    });
  });

  describe("of an EndpointSlice", () => {
    const slice = (manager, uid, address = "10.0.0.1") =>
      stored({
        1: { 1: "b", 11: { 1: "endpointslice.kubernetes.io/managed-by", 2: manager }, 5: uid },
        2: { 1: address },
      });
    const managers = ["endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io"];

    test.for(managers)("of %s leaves it, whatever its UID and addresses", (manager) => {
      const now = slice(manager, "new", "10.0.0.2");
      expect(repair("endpointslices/a/b", slice(manager, "old"), now)).toBeUndefined();
    });

    test.for(managers)("of %s that is gone gives it a UID that the controller has not seen", (manager) => {
      const putBack = () => repair("endpointslices/a/b", slice(manager, "old"), undefined).value;
      const [first, second] = [putBack(), putBack()];
      expect(new Set(["old", identityOf(first).uid, identityOf(second).uid]).size).toBe(3);
      expect(first).toEqual(slice(manager, identityOf(first).uid));
    });

    test("of the user's own puts it back as it was", () => {
      const saved = slice("me", "old");
      expect(repair("endpointslices/a/b", saved, undefined).value).toEqual(saved);
      expect(repair("endpointslices/a/b", saved, slice("me", "old", "10.0.0.2")).value).toEqual(saved);
    });
  });

  test("puts an encrypted Secret back without reading it", () => {
    const [before, now] = [Buffer.from("k8s:enc:1"), Buffer.from("k8s:enc:2")];
    expect(repair("secrets/a/b", before, now)).toEqual({ value: before, replaces: false });
  });
});

describe("what is written in a round", () => {
  const write = (key, revision, body = {}) => ({
    key: `/registry/${key}`,
    revision,
    replaces: false,
    value: stored(body),
  });
  const mounting = write("pods/a/db", 0, { 2: { 1: { 2: { 10: { 1: "data" } } } } });
  const [plain, claim] = [write("pods/a/web", 0), write("persistentvolumeclaims/a/data", 7)];

  test("a pod with a claim comes a round after a volume", () => {
    const volume = write("persistentvolumes/v", 0);
    expect(dueNow([mounting, plain, volume], { podsAreStarting: false })).toEqual([plain, volume]);
    expect(dueNow([mounting, claim], { podsAreStarting: true })).toEqual([mounting, claim]);
  });

  test("owners and slices wait for pods to start", () => {
    const label = { 1: "endpointslice.kubernetes.io/managed-by", 2: "endpointslice-controller.k8s.io" };
    const writes = [
      write("deployments/a/web", 7),
      write("endpointslices/a/b", 0, { 1: { 11: label } }),
      plain,
    ];
    expect(dueNow(writes, { podsAreStarting: true })).toEqual([plain]);
    expect(dueNow(writes, { podsAreStarting: false })).toEqual(writes);
  });
});

test("owners are written first, also if they own each other", () => {
  const writes = [["pods/a/p", "c"], ["x/c", "b"], ["x/b", "a"], ["x/a"], ["persistentvolumes/v"]].map(
    ([key, owner]) => ({
      key: `/registry/${key}`,
      value: custom(key.at(-1), { owner }),
    }),
  );
  expect(inWaves(writes).map((wave) => wave.map(({ key }) => key.at(-1)).join())).toEqual([
    "a",
    "b",
    "c",
    "v",
    "p",
  ]);
  const loop = [custom("a", { owner: "b" }), custom("b", { owner: "a" })].map((value) => ({
    key: "/registry/x/y",
    value,
  }));
  expect(inWaves(loop).flat()).toHaveLength(2);
});

test.for([
  ["minions/a", "v1", "/api/v1/nodes/a"],
  ["services/specs/a/b", "v1", "/api/v1/namespaces/a/services/b"],
  [
    "clusterroles/system:x",
    "rbac.authorization.k8s.io/v1",
    "/apis/rbac.authorization.k8s.io/v1/clusterroles/system%3Ax",
  ],
  ["a.test/widgets/a/b", "a.test/v2", "/apis/a.test/v2/namespaces/a/widgets/b"],
])("the key %s is asked for in the API", ([key, apiVersion, path]) => {
  expect(pathAtMark({ key: `/registry/${key}`, revision: 7 }, { get: () => apiVersion })).toBe(
    `${path}?resourceVersion=7`,
  );
});

test("the host's files and the node's own are never among the volumes", () => {
  const foreign = [
    "/",
    "/var",
    "/var/lib",
    "/etc/x",
    "/var/lib/etcd/member",
    "/mnt",
    "/mnt/host",
    "/mnt/host/a",
    "/link/etc",
  ];
  const volumes = [...foreign, "/data/a/b", "/data/a", "/data/ab", "/link/c"].map((path) => ({
    path,
    pods: [path],
  }));
  const links = { "/link/c": "/data/a/c", "/link/etc": "/etc" };
  const where = (path) => ({ real: links[path] ?? path, mount: /^\/(mnt|var\/local)/.exec(path)?.[0] });
  expect(volumesToSave(volumes, where)).toEqual({
    links: { "/link/c": "/data/a/c" },
    volumes: [
      { path: "/data/a", pods: ["/data/a", "/data/a/b", "/link/c"] },
      { path: "/data/ab", pods: ["/data/ab"] },
    ],
    ownsProvisioned: false,
    leftOut: foreign,
  });
});

test.for([
  ["a claim", { 10: { 1: "data" } }, true],
  ["the provisioner's directory", { 1: { 1: "/var/local-path-provisioner/" } }, true],
  ["a directory in a volume", { 1: { 1: "/data/a/b" } }, true],
  ["a directory around a volume", { 1: { 1: "/data" } }, true],
  ["another directory", { 1: { 1: "/data/ab" } }, false],
  ["an emptyDir", { 2: {} }, false],
])("whether a pod that mounts %s may write to volumes", ([, source, expected]) => {
  const pod = podOf(stored({ 2: { 1: { 1: "volume", 2: source } } }));
  expect(mayWriteVolumes(pod, { volumes: [{ path: "/data/a" }] })).toBe(expected);
});

test("one text of a ConfigMap is edited, and all else keeps its bytes", () => {
  const configMap = (text) =>
    stored({
      1: { 1: "name" },
      2: [
        { 1: "Corefile", 2: text },
        { 1: "other", 2: "old" },
      ],
      3: { 1: "binary" },
    });
  expect(withEditedText(configMap("old"), "Corefile", (text) => `${text}er`)).toEqual(configMap("older"));
});
