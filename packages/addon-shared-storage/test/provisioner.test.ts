// The script on a temporary folder, with a kubectl that lists the test's objects and notes all else.
import { mkdirSync, statSync } from "node:fs";
import { expect } from "vitest";
import { onLinux, scratchFolder } from "../../core/test/scratch-folder.ts";
import { PROVISIONER } from "../src/names.ts";
import script from "../src/scripts/provisioner.sh";

const KUBECTL = `#!/bin/sh
shift 2
case $1 in
  get) exec cat objects.json ;;
  create) cat >>created; [ ! -e refusing ] ;;
  *) echo "$@" >>changes ;;
esac
`;
const CLASS = { kind: "StorageClass", metadata: { name: "shared" }, reclaimPolicy: "Retain" };

const claim = (uid, spec = {}, rest = {}) => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: {
    namespace: "shop",
    name: `claim-${uid}`,
    uid,
    annotations: { "volume.kubernetes.io/storage-provisioner": PROVISIONER },
    ...rest.metadata,
  },
  spec: {
    storageClassName: "shared",
    accessModes: ["ReadWriteMany"],
    resources: { requests: { storage: "1Gi" } },
    ...spec,
  },
  status: rest.status ?? { phase: "Pending" },
});

function provisioner() {
  const folder = scratchFolder({ "bin/kubectl": KUBECTL, created: "", changes: "" });
  const root = folder.path("root");
  mkdirSync(root);
  const volume = (name, { phase = "Bound", by = PROVISIONER, ...spec } = {}) => ({
    kind: "PersistentVolume",
    metadata: { name, annotations: { "pv.kubernetes.io/provisioned-by": by } },
    spec: {
      capacity: { storage: "1Gi" },
      persistentVolumeReclaimPolicy: "Delete",
      hostPath: { path: `${root}/${name}` },
      ...spec,
    },
    status: { phase },
  });
  const reconcile = (...items) => {
    folder.write("objects.json", JSON.stringify({ items: [CLASS, ...items] }));
    const { status, stderr } = folder.run(script, [PROVISIONER, root, "reconcile"]);
    expect(stderr).toBe("");
    const linesOf = (name) => folder.read(name).split("\n").filter(Boolean);
    return {
      status,
      created: linesOf("created").map((line) => JSON.parse(line)),
      changes: linesOf("changes"),
    };
  };
  return { folder, root, volume, reconcile };
}

onLinux("a claim gets a folder that anyone may write, and a volume as its class says", () => {
  const { root, reconcile } = provisioner();
  const spec = {
    accessModes: ["ReadWriteMany"],
    capacity: { storage: "1Gi" },
    claimRef: { namespace: "shop", name: "claim-a", uid: "a" },
    persistentVolumeReclaimPolicy: "Retain",
    hostPath: { path: `${root}/pvc-a` },
  };
  expect(reconcile(claim("a"))).toMatchObject({
    status: 0,
    created: [{ metadata: { name: "pvc-a" }, spec }],
  });
  expect(statSync(`${root}/pvc-a`).mode & 0o777).toBe(0o777);
});

onLinux("claims that are served, leaving or another provisioner's are left alone", () => {
  const { volume, reconcile } = provisioner();
  const items = [
    ...[claim("served"), volume("pvc-served")],
    claim("named", { volumeName: "mine" }),
    claim("leaving", {}, { metadata: { deletionTimestamp: "2026-01-01T00:00:00Z" } }),
    claim("theirs", {}, { metadata: { annotations: undefined } }),
    claim("lost", { volumeName: "gone" }, { status: { phase: "Bound" } }),
  ];
  expect(reconcile(...items)).toEqual({ status: 0, created: [], changes: [] });
});

onLinux.each([{ volumeMode: "Block" }, { dataSource: { name: "other" } }, { selector: {} }])(
  "a claim with %j gets an Event and no volume",
  (spec) => {
    const { folder, reconcile } = provisioner();
    expect(reconcile(claim("a", spec)).created).toMatchObject([
      { kind: "Event", reason: "ProvisioningFailed" },
    ]);
    expect(folder.exists("root/pvc-a")).toBe(false);
  },
);

onLinux.each([
  ["1500M", "1Gi", "1Gi", [/^patch pv v .*"1500M"/]],
  ["2e9", "1Gi", "1Gi", [/^patch pv v .*"2e9"/]],
  ["1Ei", "1E", "1E", [/^patch pv v .*"1Ei"/]],
  ["2Gi", "2Gi", "1Gi", [/^patch pvc --namespace shop claim-a --subresource=status .*"2Gi"/]],
  ["1073741824", "1Gi", "1Gi", []],
  ["1G", "1Gi", "1Gi", []],
])("a request for %s, of a volume of %s that is reported as %s", (wanted, actual, reported, expected) => {
  const { volume, reconcile } = provisioner();
  const spec = { volumeName: "v", resources: { requests: { storage: wanted } } };
  const bound = claim("a", spec, { status: { phase: "Bound", capacity: { storage: reported } } });
  const { changes } = reconcile(bound, volume("v", { capacity: { storage: actual } }));
  expect(changes).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

onLinux(
  "only the files of its own released volumes are removed, even after another action has failed",
  () => {
    const { folder, root, volume, reconcile } = provisioner();
    const phase = "Released";
    const volumes = [
      volume("bound"),
      volume("released", { phase }),
      volume("retained", { phase, persistentVolumeReclaimPolicy: "Retain" }),
      volume("theirs", { phase, by: "another" }),
      volume("elsewhere", { phase, hostPath: { path: `${root}/bound` } }),
    ];
    const names = volumes.map(({ metadata }) => metadata.name);
    for (const name of names) folder.write(`root/${name}/file`, "");
    folder.write("refusing", "");
    expect(reconcile(claim("a"), ...volumes)).toMatchObject({
      status: 1,
      changes: [expect.stringMatching(/^delete pv released /)],
    });
    expect(names.filter((name) => !folder.exists(`root/${name}/file`))).toEqual(["released"]);
  },
);
