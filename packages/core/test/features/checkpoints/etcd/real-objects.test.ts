// The other tests encode their objects with our own field numbers. These came from a real cluster's etcd.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Work } from "../../../../src/base/work.ts";
import { bodyOf, identityOf, withEditedText } from "../../../../src/features/checkpoints/etcd/objects.ts";
import { podOf, unstarted } from "../../../../src/features/checkpoints/etcd/pods.ts";
import { isManagedSlice } from "../../../../src/features/checkpoints/keys.ts";
import { endpointsOf } from "../../../../src/features/checkpoints/rewind/endpoints.ts";
import { waitForRest } from "../../../../src/features/checkpoints/rest.ts";
import { repairOf } from "../../../../src/features/checkpoints/rewind/repairs.ts";
import { localVolumes } from "../../../../src/features/checkpoints/store/volumes.ts";
import { memoryEtcd } from "../../../world/etcd.ts";

const ENTRIES = Object.entries(
  JSON.parse(readFileSync(new URL("objects-1.34.json", import.meta.url), "utf8")),
).map(([key, value]) => ({ key, value: Buffer.from(value, "base64") }));
const NODE = "capture-control-plane";
const entry = (start) => ENTRIES.find(({ key }) => key.startsWith(`/registry/${start}`));
const pod = (name) => podOf(entry(`pods/${name}`).value);
const db = pod("default/db-0");

test("a running pod is decoded", () => {
  expect(db).toEqual({
    namespace: "default",
    name: "db-0",
    uid: "d92f51e2-1ad8-4a7c-a1d9-8f320f62bbf1",
    node: NODE,
    isPending: false,
    failsToStart: false,
    isReady: true,
    hasEnded: false,
    hasSucceeded: false,
    runsToAnEnd: false,
    isOfJob: false,
    isTerminating: false,
    isMirror: false,
    claims: ["data"],
    hostPaths: ["/srv"],
    containerIds: [expect.stringMatching(/^[\da-f]{64}$/)],
    addresses: [expect.stringMatching(/^10\.244\.0\.\d+$/)],
  });
});

test.for([
  ["default/once-", { isOfJob: true, runsToAnEnd: true, hasEnded: true, hasSucceeded: true }],
  ["default/no-image", { isPending: true, failsToStart: true }],
  ["default/init-crashes", { isPending: true, failsToStart: true }],
  ["default/no-volume", { isPending: true, failsToStart: false }],
  ["kube-system/kube-scheduler", { isMirror: true }],
])("the state of pod %s is decoded", ([name, expected]) => {
  expect(pod(name)).toMatchObject(expected);
});

test("pods that cannot start, also one that only its Events tell of, do not fail the wait for rest", async () => {
  const etcd = memoryEtcd();
  const resting = { etcd, waitMs: 1, ready: false, realNodes: new Set([NODE]), stopped: [] };
  const wait = () => waitForRest(new Work({ emit: () => undefined }), resting);
  for (const { key, value } of ENTRIES) if (!key.includes("/events/")) etcd.set(key, value);
  await expect(wait()).rejects.toThrow(/not Ready: pods default\/no-volume$/);
  for (const { key, value } of ENTRIES) etcd.set(key, value);
  await wait();
});

test("built-in and custom objects tell their versions and owners", () => {
  expect(identityOf(entry("a.test/widgets").value)).toMatchObject({ apiVersion: "a.test/v1", ownerUids: [] });
  expect(identityOf(entry("endpointslices").value)).toMatchObject({
    apiVersion: "discovery.k8s.io/v1",
    ownerUids: [identityOf(entry("services/specs").value).uid],
  });
});

test("a slice leads to its pod, and a volume to its folder and its pod", () => {
  const slice = entry("endpointslices");
  expect(isManagedSlice(slice)).toBe(true);
  expect(endpointsOf(slice.value)).toEqual([
    {
      service: "default/db",
      podKey: "/registry/pods/default/db-0",
      family: "IPv4",
      address: db.addresses[0],
      isReady: true,
    },
  ]);
  expect(localVolumes(ENTRIES)).toEqual([
    { path: expect.stringMatching(/^\/var\/local-path-provisioner\/pvc-.*_default_data$/), pods: [db.uid] },
  ]);
});

test("a deleted pod comes back unstarted, and a renewed Lease and a Service's Endpoints stay", () => {
  const situation = {
    saved: new Map(ENTRIES.map((each) => [each.key, each])),
    realNodes: new Set([NODE]),
    isFirstRound: true,
  };
  const saved = entry("pods/default/db-0");
  const { value } = repairOf(saved, undefined, situation);
  expect(podOf(value)).toEqual({ ...db, isPending: true, isReady: false, containerIds: [], addresses: [] });
  expect(value).toEqual(unstarted(saved.value));
  for (const kept of ["leases", "services/endpoints"].map(entry)) {
    const older = Buffer.from(kept.value.toString("latin1").replace(NODE, NODE.toUpperCase()), "latin1");
    expect(older).not.toEqual(kept.value);
    expect(repairOf({ ...kept, value: older }, kept.value, situation)).toBeUndefined();
  }
});

test("an edit of CoreDNS's config changes only its own bytes", () => {
  const { value } = entry("configmaps");
  expect(withEditedText(value, "Corefile", (text) => text)).toEqual(value);
  const edited = withEditedText(value, "Corefile", (text) => `${text}# more\n`);
  expect(bodyOf(edited).message(2).text(2)).toMatch(/^\.:53 \{[^]*\}\n# more\n$/);
});
