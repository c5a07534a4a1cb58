import { expect, test } from "vitest";
import { podPatchFiles } from "../../../src/plan/kubeadm/pod-patches.ts";

const etcdPatch = (input) => podPatchFiles(input).find(({ path }) => path.endsWith("/etcd+json.json"));

test("a lone etcd member elects itself quickly", () => {
  const etcd = { local: { extraArgs: { "quota-backend-bytes": "1" } } };
  expect(etcdPatch({ isLoneControlPlane: true, etcd }).content).toContain("--election-timeout=200");
});

test.each([
  ["it has peers", false, undefined],
  ["the user set a heartbeat", true, { local: { extraArgs: { "heartbeat-interval": "200" } } }],
  [
    "the user set a variable",
    true,
    { local: { extraEnvs: [{ name: "ETCD_ELECTION_TIMEOUT", value: "900" }] } },
  ],
])("etcd's timing is left alone when %s", (_, isLoneControlPlane, etcd) => {
  expect(etcdPatch({ isLoneControlPlane, etcd })).toBeUndefined();
});
