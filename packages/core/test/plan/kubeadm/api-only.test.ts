import { describe, expect, test } from "vitest";
import { EXTENSIONS, load, refusal, vault } from "../config/helpers.ts";
import { flags, plan, V1BETA3, V1BETA4 } from "./helpers.ts";

const API_ONLY = `${EXTENSIONS}apiOnly: true\n`;

describe.each([V1BETA3, V1BETA4])("with apiOnly on %s", (version) => {
  test("the kubelet has no kubeconfig and no port", async () => {
    const { InitConfiguration, KubeletConfiguration } = await plan({}, version, { apiOnly: true });
    expect(flags(InitConfiguration.nodeRegistration.kubeletExtraArgs)).toContain("kubeconfig=");
    expect(KubeletConfiguration).toMatchObject({ enableServer: false, cgroupDriver: "systemd" });
  });

  test("a patch that replaces a list adds to what is needed", async () => {
    const volume = { name: "audit", hostPath: "/audit", mountPath: "/audit" };
    const kubeadmConfigPatches = [
      "{kind: InitConfiguration, skipPhases: [bootstrap-token]}",
      JSON.stringify({ kind: "ClusterConfiguration", apiServer: { extraVolumes: [volume] } }),
    ];
    const planned = await plan({ kubeadmConfigPatches }, version, { apiOnly: true });
    expect(planned.InitConfiguration.skipPhases).toEqual(
      expect.arrayContaining(["bootstrap-token", "mark-control-plane", "addon"]),
    );
    expect(planned.ClusterConfiguration.apiServer.extraVolumes).toMatchObject([
      volume,
      { mountPath: "/etc/hosts" },
    ]);
  });
});

test.each([
  ["a worker", API_ONLY, { workers: 1 }, "2 nodes are asked for"],
  ["three control planes", API_ONLY, { controlPlanes: 3 }, "3 nodes are asked for"],
  ["an addon that needs a Node", `${API_ONLY}vault: true\n`, {}, 'c.yaml:7:1: "vault" needs a Node'],
  [
    "a Node's labels",
    API_ONLY.replace("---", "nodes: [{ role: control-plane, labels: { a: b } }]\n---"),
    {},
    "no Node to carry",
  ],
])("apiOnly with %s is refused", async (_, text, options, message) => {
  expect(await refusal(text, options)).toContain(message);
});

test("apiOnly takes an addon that supports it, and one that is off", async () => {
  const addons = [{ ...vault, supportsApiOnly: true }];
  expect((await load(`${API_ONLY}vault: true\n`, { addons })).extensions.apiOnly).toBe(true);
  expect((await load(`${API_ONLY}vault: false\n`)).extensions.addons).toEqual({});
});
