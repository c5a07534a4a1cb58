import { describe, expect, test } from "vitest";
import { identityOf } from "../../../../src/features/checkpoints/etcd/objects.ts";
import { repairOf } from "../../../../src/features/checkpoints/rewind/repairs.ts";
import { stored } from "../../../world/etcd.ts";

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
