import { describe, expect, test } from "vitest";
import { decideRound, NO_HISTORY } from "../../../../src/features/checkpoints/rewind/decide.ts";
import { pathAtMark } from "../../../../src/features/checkpoints/rewind/watch-caches.ts";
import { inWaves } from "../../../../src/features/checkpoints/rewind/writes.ts";
import { custom, stored } from "../../../world/etcd.ts";

describe("what is written in a round", () => {
  const write = (key, revision, body = {}) => ({
    key: `/registry/${key}`,
    revision,
    replaces: false,
    value: stored(body),
  });
  const mounting = write("pods/a/db", 0, { 2: { 1: { 2: { 10: { 1: "data" } } } } });
  const [plain, claim] = [write("pods/a/web", 0), write("persistentvolumeclaims/a/data", 7)];
  const decide = (found, { podsAreStarting = false, history } = {}) =>
    decideRound(
      { removals: [], writes: [], ...found },
      { ...NO_HISTORY, ...history },
      { podsAreStarting, realNodes: new Set() },
    );
  const writesOf = (writes, options) => decide({ writes }, options).writes;

  test("a key that will not stay is given up, and with a pod the whole rewind", () => {
    const [ofClaim, ofPod] = [claim, plain].map((each) => {
      let history = NO_HISTORY;
      for (let round = 0; round < 6; round++) ({ history } = decide({ writes: [each] }, { history }));
      return decide({ writes: [each] }, { history });
    });
    expect([ofClaim.isQuiet, ofPod]).toEqual([true, undefined]);
  });

  test("rounds in which pods start do not count towards the limit", () => {
    const history = { ...NO_HISTORY, rounds: 25 };
    expect(decide({}, { history, podsAreStarting: true }).history.rounds).toBe(25);
    expect(decide({}, { history })).toBeUndefined();
  });

  test("nodes are swept at first, after pods have moved, and for a Secret", () => {
    const after = (writes) => ({ history: decide({ writes }).history });
    expect(decide({}).sweeps).toBe(true);
    expect(decide({}, after([plain])).sweeps).toBe(true);
    expect(decide({}, after([claim])).sweeps).toBe(false);
    expect(decide({ writes: [write("secrets/a/b", 7)] }, after([claim])).sweeps).toBe(true);
  });

  test("a pod with a claim comes a round after a volume", () => {
    const volume = write("persistentvolumes/v", 0);
    expect(writesOf([mounting, plain, volume], { podsAreStarting: false })).toEqual([plain, volume]);
    expect(writesOf([mounting, claim], { podsAreStarting: true })).toEqual([mounting, claim]);
  });

  test("owners and slices wait for pods to start", () => {
    const label = { 1: "endpointslice.kubernetes.io/managed-by", 2: "endpointslice-controller.k8s.io" };
    const writes = [
      write("deployments/a/web", 7),
      write("endpointslices/a/b", 0, { 1: { 11: label } }),
      plain,
    ];
    expect(writesOf(writes, { podsAreStarting: true })).toEqual([plain]);
    expect(writesOf(writes, { podsAreStarting: false })).toEqual(writes);
  });

  test("owners do not wait for a pod that was put back and has gone again", () => {
    const found = {
      writes: [write("deployments/a/web", 7), plain],
      removals: [{ key: "/registry/replicasets/a/new", revision: 8 }],
    };
    const first = decide(found, { podsAreStarting: true });
    expect(first).toMatchObject({ writes: [plain], removals: [] });
    expect(decide(found, { podsAreStarting: true, history: first.history })).toMatchObject(found);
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
  expect(pathAtMark({ key: `/registry/${key}`, revision: 7, apiVersion })).toBe(`${path}?resourceVersion=7`);
});
