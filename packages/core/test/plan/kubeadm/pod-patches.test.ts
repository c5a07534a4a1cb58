import { expect, test } from "vitest";
import { podPatchFiles } from "../../../src/plan/kubeadm/pod-patches.ts";

const etcdPatch = ({ minor = 34, ...input }) =>
  podPatchFiles({ version: { major: 1, minor }, ...input }).find(({ path }) =>
    path.endsWith("/etcd+json.json"),
  );

test("a lone etcd member elects itself quickly", () => {
  const etcd = { local: { extraArgs: { "quota-backend-bytes": "1" } } };
  expect(etcdPatch({ isLoneControlPlane: true, etcd }).content).toContain("--election-timeout=200");
});

test.each([
  ["the user set a heartbeat", { local: { extraArgs: { "heartbeat-interval": "200" } } }],
  ["the user set a variable", { local: { extraEnvs: [{ name: "ETCD_ELECTION_TIMEOUT", value: "900" }] } }],
])("etcd's timing is left alone when %s", (_, etcd) => {
  expect(etcdPatch({ isLoneControlPlane: true, etcd })).toBeUndefined();
});

test.each([
  [25, "--experimental-initial-corrupt-check=false"],
  [33, "--experimental-initial-corrupt-check=false"],
  [34, "--feature-gates=InitialCorruptCheck=false"],
  [37, "--feature-gates=InitialCorruptCheck=false"],
])("on Kubernetes 1.%i, a member with peers keeps its timing and ends with %s", (minor, value) => {
  expect(JSON.parse(etcdPatch({ isLoneControlPlane: false, minor }).content)).toEqual([
    { op: "add", path: "/spec/containers/0/command/-", value },
  ]);
});

test.each([
  ["Kubernetes is newer than any that is known", { minor: 38 }],
  ["the user chose etcd's version", { etcd: { local: { imageTag: "3.5.21-0" } } }],
  ["the user set it", { etcd: { local: { extraArgs: { "feature-gates": "InitialCorruptCheck=true" } } } }],
])("the check of hashes is left alone when %s", (_, input) => {
  expect(etcdPatch({ isLoneControlPlane: false, ...input })).toBeUndefined();
});
