import { beforeEach, expect, test, vi } from "vitest";
import { createKindred } from "../../../packages/core/src/index.ts";
import { kindred } from "./harness.ts";

const library = vi.hoisted(() => ({ calls: [], plan: undefined }));
vi.mock("../src/library.ts", () => ({
  openLibrary: async () => ({
    ...createKindred(),
    cluster: (name) => ({
      async update(options) {
        library.calls.push({ name, ...options });
        options.onPlan(library.plan);
        return library.plan;
      },
    }),
  }),
}));
vi.mock("../src/addons/plugins.ts", () => ({
  pluginOptions: () => ({}),
  discoverAddons: async () => [
    {
      key: "greeter",
      flags: [{ usage: "--greet [word]", description: "greet", settings: (word) => ({ word }) }],
    },
    { key: "withoutFlags" },
  ],
}));

const NOTHING = { cluster: "dev", changes: [], losses: [], outdatedCheckpoints: [] };
beforeEach(() => void Object.assign(library, { calls: [], plan: NOTHING }));

test.each([
  ["--greet=hi --image-cache", { greeter: { word: "hi" }, imageCache: true }],
  ["--no-greet --no-without-flags", { greeter: false, withoutFlags: false }],
  ["--no-gpus --no-image-cache", { gpus: false, imageCache: false }],
  ["", {}],
])("the flags %j name only their own keys", async (flags, extensions) => {
  expect(await kindred(`update cluster ${flags}`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("already"),
  });
  expect(library.calls[0].extensions).toEqual(extensions);
});

test("without --name, the config names the cluster", async () => {
  const stdin = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nname: dev\n";
  await kindred("update cluster --config -", { stdin });
  await kindred("update cluster --config - --name other", { stdin });
  expect(library.calls.map(({ name }) => name)).toEqual(["dev", "other"]);
});

test("the plan says of each change what it restarts, as text or as JSON", async () => {
  const on = (nodes, ...programs) => nodes.flatMap((node) => programs.map((what) => ({ what, node })));
  const gates = [...on(["a"], "kubelet", "etcd"), ...on(["b", "c"], "kubelet"), { what: "kube-proxy" }];
  library.plan = {
    ...NOTHING,
    changes: [
      { field: "labels", node: "a", summary: "set tier=gold", restarts: [] },
      { field: "featureGates", summary: "set Gate=true", restarts: gates },
      { field: "proxy", summary: "set HTTP_PROXY", restarts: on(["a", "b"], "container") },
    ],
    losses: ["the claim"],
  };
  expect(await kindred("update cluster --dry-run")).toEqual({
    status: 0,
    stderr: "",
    stdout: `Changes to cluster "dev":
  labels of a: set tier=gold
    restarts nothing
  featureGates: set Gate=true
    restarts kubelet, etcd on a; kubelet on b, c; kube-proxy
  proxy: set HTTP_PROXY
    restarts a, b, with all that runs there
Data that would be lost, which takes --force:
  the claim
`,
  });
  expect(JSON.parse((await kindred("update cluster --dry-run -o json")).stdout)).toEqual(library.plan);
});
