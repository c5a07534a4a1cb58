import { linkSync, statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { lossesInNodes } from "../../../src/features/update/losses.ts";
import findWritten from "../../../src/features/update/scripts/find-written.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const recordWith = (...paths) => ({
  addonFiles: [],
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

/** The node has files in /data/db alone, and one pod, which mounts `path`. Any search for a new file finds `written`. */
function lossesOf({
  from = [],
  to = [],
  path = "/data/db",
  namespace = "app",
  readOnly = false,
  written = "",
}) {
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
    container: { createdAt: "2026-01-01T00:00:00Z" },
    run: async () => written,
    kubernetesName: async () => node.name,
    exec: async ({ argv }) => ({ stdout: "/data/db".startsWith(argv[2]) ? "/data/db/file" : "" }),
  };
  const change = { from: recordWith(...from), to: recordWith(...to), removed: [] };
  return lossesInNodes({ scope: { addons: [] } }, { api, members: { nodes: [node] } }, change);
}

test.each([{ to: ["/data"] }, { to: ["/data/db"], path: "/data" }])(
  "a new mount over what a pod has written to its node loses that: %j",
  async (change) => {
    expect(await lossesOf({ ...change, written: "/data/db/file" })).toEqual([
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

test.each([
  ["/notes/", "/notes/a", ["the files in /notes of dev-control-plane, such as /notes/a"]],
  ["/dev/shm/a", "/dev/shm/a", ["the file /dev/shm/a of dev-control-plane"]],
  ["/var/log", "/var/log/a", []],
  ["/run/a", "/run/a", []],
])("a new mount at %s, over a file that no pod uses", async (mount, written, losses) => {
  expect(await lossesOf({ to: [mount], written })).toEqual(losses);
});

onLinux("a written file is one that is not the image's, kindred's or in a mount", async () => {
  const node = scratchFolder({ "etc/of-the-image": "", "bin/findmnt": "#!/bin/sh\nexit 1\n" });
  const since = statSync(node.path("etc/of-the-image")).ctimeMs + 1;
  await vi.waitUntil(() => {
    node.write("etc/ours", "");
    return statSync(node.path("etc/ours")).ctimeMs > since;
  }, 30_000);
  node.write("etc/mount [1]/theirs", "");
  linkSync(node.path("etc/of-the-image"), node.path("link"));
  const skipped = ["etc/ours", "etc/mount [1]", "missing"].map(node.path);
  const search = (path) => node.run(findWritten, [`@${since / 1000}`, node.path(path), ...skipped]);
  expect(["etc", "missing"].map(search)).toMatchObject(Array(2).fill({ status: 0, stdout: "" }));

  node.write("etc/deep/mine", "");
  expect(search("etc").stdout).toBe(node.path("etc/deep/mine"));
  node.write("bin/findmnt", "#!/bin/sh\necho /home/me/etc\n");
  expect(search("etc")).toMatchObject({ status: 0, stdout: "" });
});
