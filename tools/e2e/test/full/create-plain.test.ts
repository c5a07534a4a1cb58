import { createKindred } from "@kindred/core";
import dockerProvider from "@kindred/provider-docker";
import { afterEach, expect, test, vi } from "vitest";
import { docker, kind, lines, NODE_IMAGE, RESOLVE_KUBERNETES, testCluster } from "../../src/index.ts";

const sabotage = vi.hoisted(() => ({ applies: () => false }));
vi.mock("../../../../packages/core/src/kernel/commands/create/speedups/steps.ts", async (original) => {
  const { speedupSteps } = await original();
  const fail = () => Promise.reject(new Error("sabotaged"));
  // The phased init does all its work first, which is the most that the plain step can have to run over.
  const spoil = (step) => ({
    ...step,
    run: (context) =>
      step.id === "api-server" ? step.run({ ...context, emit: failingLate(context) }) : fail(),
  });
  const failingLate =
    ({ emit }) =>
    (event) => {
      if (event.message?.includes("kubelet-finalize all")) throw new Error("sabotaged");
      emit(event);
    };
  return {
    speedupSteps: (creation) =>
      speedupSteps(creation).map((step) => (step.optional && sabotage.applies(step.id) ? spoil(step) : step)),
  };
});

const cluster = testCluster({ name: "plain", args: ["--plain"], ready: false });
afterEach(() => cluster.delete());

const KEY_TYPES = `cd /etc/kubernetes
for key in $(find pki /var/lib/kubelet/pki -name '*.key' | sort); do echo $key $(openssl pkey -in $key -noout -text | head -n 1); done
for file in admin controller-manager scheduler; do
  echo $file $(sed -n 's/.*client-key-data: //p' $file.conf | base64 -d | openssl pkey -noout -text | head -n 1)
done`;

async function controlPlane() {
  const inNode = async (script) => lines(await docker(["exec", "plain-control-plane", "sh", "-c", script]));
  const { items } = await cluster.get("clusterrolebindings,rolebindings", "--all-namespaces");
  const manifests = await inNode("cat /etc/kubernetes/manifests/*.yaml /var/lib/kubelet/config.yaml");
  return {
    manifests: manifests.map((line) => line.replaceAll(/172\.\d+\.\d+\.\d+/g, "ADDRESS")),
    keys: await inNode(KEY_TYPES),
    bindings: items.map(({ metadata: { namespace, name }, roleRef, subjects }) => ({
      namespace,
      name,
      roleRef,
      subjects,
    })),
  };
}

test("a plain control plane has the real kind's flags, keys and role bindings", async () => {
  await kind(["create", "cluster", "--name", "plain", "--config", process.env.LAB_KIND_CONFIG], {
    env: cluster.env,
  });
  const kinds = await controlPlane();
  await cluster.delete();
  await cluster.create();
  expect(await controlPlane()).toEqual(kinds);
  expect(kinds.keys.length).toBeGreaterThan(10);
});

test.each([
  ["the phased init fails at its end", (id) => id === "api-server"],
  ["every other speed-up fails", (id) => id !== "api-server"],
])("a cluster works when %s", async (_, applies) => {
  sabotage.applies = applies;
  const said = [];
  const onEvent = ({ message = "" }) => said.push(message);
  await createKindred({ provider: dockerProvider() }).create({
    name: "plain",
    image: NODE_IMAGE,
    workers: 1,
    kubeconfig: cluster.kubeconfig,
    ready: true,
    onEvent,
  });
  expect(said).toContainEqual(expect.stringMatching(/^Going on without the speed-up .*sabotaged/));
  expect(await cluster.runPod(RESOLVE_KUBERNETES)).toContain("10.96.0.1");
});
