import { expect, test } from "vitest";
import type { KindredEvent } from "../../../src/base/events.ts";
import { renderConfig } from "../../../src/plan/kubeadm/render.ts";
import { parseKubernetesVersion } from "../../../src/plan/kubeadm/version.ts";
import { HEADER, load, vault } from "../config/helpers.ts";

async function render(fields: string, kubernetesVersion?: string) {
  const addons = [{ ...vault, configure: () => ({ kubeletArgs: { vault: "on" } }) }];
  const events: KindredEvent[] = [];
  const config = await load(HEADER + fields, { addons, extensions: { vault: true } });
  return {
    ...renderConfig(config, { kubernetesVersion, addons, emit: (event) => events.push(event) }),
    events,
  };
}

const MIXED = "nodes: [{image: 'host:5000/node:v1.36.1@sha256:00'}, {role: worker, image: 'node:v1.30.0'}]";

test("each node is rendered for the version in its image's tag, unless one is given", async () => {
  const versions = async (version?: string) =>
    (await render(MIXED, version)).nodes.map(({ name, kubeadm }) => [
      name,
      Reflect.get(kubeadm[0] ?? {}, "kubernetesVersion"),
    ]);
  expect(await versions()).toEqual([
    ["kind-control-plane", "v1.36.1"],
    ["kind-worker", "v1.30.0"],
  ]);
  expect(await versions("1.34")).toEqual([
    ["kind-control-plane", "v1.34.0"],
    ["kind-worker", "v1.34.0"],
  ]);
});

test("addons' kubelet arguments are shown", async () => {
  expect((await render("", "1.34.0")).nodes[0]?.kubeadm[1]).toHaveProperty(
    "nodeRegistration.kubeletExtraArgs.vault",
    "on",
  );
});

test("a warning that holds for every node is given once", async () => {
  const { events } = await render(`${MIXED}\nkubeadmConfigPatches: ["kind: Nothing"]`);
  expect(events).toEqual([{ type: "warning", message: expect.stringContaining("matches nothing") }]);
});

test("an image without a version in its tag needs one given", async () => {
  await expect(render("nodes: [{image: 'node:latest'}]")).rejects.toThrow("has no version in its tag");
});

test("a version is read as a node's file has it", () => {
  expect(parseKubernetesVersion("v1.25.0-rc.1+abc\n")).toEqual({
    text: "v1.25.0-rc.1+abc",
    major: 1,
    minor: 25,
  });
});

test.each([
  ["v1.24.17", "too old"],
  ["v0.33.0", "too old"],
  ["latest", "not a Kubernetes version"],
  ["", "not a Kubernetes version"],
])("the version %j is %s", (text, message) => {
  expect(() => parseKubernetesVersion(text)).toThrow(message);
});
