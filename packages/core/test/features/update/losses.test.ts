import { expect, test } from "vitest";
import { lossesInNodes } from "../../../src/features/update/losses.ts";

const recordWith = (...paths) => ({
  config: {
    cluster: {
      name: "dev",
      nodes: [
        {
          role: "control-plane",
          extraMounts: paths.map((containerPath) => ({ hostPath: "/host", containerPath })),
        },
      ],
    },
    extensions: { addons: {} },
  },
});

/** The node has files in /data/db alone, and one pod, which mounts `path`. */
function lossesOf({ from = [], to = [], path = "/data/db", namespace = "app", readOnly = false }) {
  const pod = {
    metadata: { namespace, name: "db" },
    spec: {
      containers: [{ volumeMounts: [{ name: "data", readOnly }] }],
      volumes: [{ name: "data", hostPath: { path } }],
    },
  };
  const api = { request: async ({ path }) => ({ items: path.includes("/pods") ? [pod] : [] }) };
  const node = {
    name: "dev-control-plane",
    role: "control-plane",
    kubernetesName: async () => node.name,
    exec: async ({ argv }) => ({ stdout: "/data/db".startsWith(argv[2]) ? "/data/db/file" : "" }),
  };
  const change = { from: recordWith(...from), to: recordWith(...to), removed: [] };
  return lossesInNodes({ scope: { addons: [] } }, { api, members: { nodes: [node] } }, change);
}

test.each([{ to: ["/data"] }, { to: ["/data/db"], path: "/data" }])(
  "a new mount over what a pod has written to its node loses that: %j",
  async (change) => {
    expect(await lossesOf(change)).toEqual([
      "the files in /data/db of dev-control-plane, which pod app/db uses",
    ]);
  },
);

test.each([
  { to: ["/other"] },
  { to: ["/data/empty"], path: "/data" },
  { to: ["/data"], readOnly: true },
  { to: ["/data"], namespace: "kube-system" },
  { from: ["/data"] },
  { from: ["/data/db"], to: ["/data"] },
])("nothing of a pod's is lost: %j", async (change) => {
  expect(await lossesOf(change)).toEqual([]);
});
