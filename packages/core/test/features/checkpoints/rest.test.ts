import { expect, test } from "vitest";
import { Work } from "../../../src/base/work.ts";
import { waitForRest } from "../../../src/features/checkpoints/rest.ts";
import { memoryEtcd, stored } from "../../world/etcd.ts";

const CLAIM = "/registry/persistentvolumeclaims/default/data";

test.for([
  ["that names a free volume", { 3: "static" }, "static", true],
  ["of a free volume's class", { 5: "at-once" }, "at-once", true],
  ["that names a missing volume", { 3: "missing" }, "static", false],
  ["whose class binds only for a pod", { 5: "for-pods" }, "for-pods", false],
])("whether a checkpoint waits for a Pending claim %s", async ([, spec, volumeClass, isAwaited]) => {
  const etcd = memoryEtcd();
  etcd.set("/registry/storageclasses/for-pods", stored({ 7: "WaitForFirstConsumer" }));
  etcd.set("/registry/persistentvolumes/static", stored({ 2: { 6: volumeClass }, 3: { 1: "Available" } }));
  etcd.set(CLAIM, stored({ 2: spec, 3: { 1: "Pending" } }));

  let wasBound = false;
  const bindOnceAwaited = ({ status }) => {
    if (wasBound || !status?.includes("default/data")) return;
    wasBound = true;
    etcd.set(CLAIM, stored({ 2: spec, 3: { 1: "Bound" } }));
  };
  const resting = { etcd, waitMs: 600_000, ready: false, realNodes: new Set(), stopped: [] };
  await new Work({ emit: bindOnceAwaited }).step("Resting", (work) => waitForRest(work, resting));
  expect(wasBound).toBe(isAwaited);
});
