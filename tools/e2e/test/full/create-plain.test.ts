import { createKindred } from "@kindred/core";
import dockerProvider from "@kindred/provider-docker";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { Work } from "../../../../packages/core/src/base/work.ts";
import { docker, kind, lines, NODE_IMAGE, RESOLVE_KUBERNETES, testCluster } from "../../src/index.ts";

/** Makes the speed-ups with these names fail. */
function sabotage(applies) {
  const { optional } = Work.prototype;
  const spy = vi.spyOn(Work.prototype, "optional").mockImplementation(function (name, task, options) {
    const failing = async (work) => {
      // These phases do all their work first, which is the most that the plain step can have to run over.
      if (name === "first-phases") await task(work);
      throw new Error("sabotaged");
    };
    return optional.call(this, name, applies(name) ? failing : task, options);
  });
  onTestFinished(() => spy.mockRestore());
}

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
  ["kubeadm's first phases fail at their end", (id) => id === "early-files" || id === "first-phases"],
  ["every other speed-up fails", (id) => id !== "first-phases"],
])("a cluster works when %s", async (_, applies) => {
  sabotage(applies);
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
