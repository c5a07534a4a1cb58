import fc from "fast-check";
import { expect, test } from "vitest";
import { podOf } from "../../../../src/features/checkpoints/etcd/pods.ts";
import { packEntries, unpackEntries } from "../../../../src/features/checkpoints/store/store.ts";
import { mayWriteVolumes, volumesToSave } from "../../../../src/features/checkpoints/store/volumes.ts";
import { stored } from "../../../world/etcd.ts";

const bytes = fc.uint8Array({ maxLength: 300, size: "max" }).map((array) => Buffer.from(array));
const SEEDED = { seed: 16, numRuns: 100 };

test("saved entries come back as they were", async () => {
  const entries = fc.array(
    fc.record({ key: fc.string({ unit: "grapheme" }), revision: fc.maxSafeNat(), value: bytes }),
  );
  await fc.assert(
    fc.asyncProperty(
      entries,
      async (entries) => void expect(await unpackEntries(await packEntries(entries))).toEqual(entries),
    ),
    SEEDED,
  );
});

test("the host's files and the node's own are never among the volumes", () => {
  const foreign = [
    "/",
    "/var",
    "/var/lib",
    "/etc/x",
    "/var/lib/etcd/member",
    "/mnt",
    "/mnt/host",
    "/mnt/host/a",
    "/link/etc",
  ];
  const volumes = [...foreign, "/data/a/b", "/data/a", "/data/ab", "/link/c"].map((path) => ({
    path,
    pods: [path],
  }));
  const links = { "/link/c": "/data/a/c", "/link/etc": "/etc" };
  const where = (path) => ({ real: links[path] ?? path, mount: /^\/(mnt|var\/local)/.exec(path)?.[0] });
  expect(volumesToSave(volumes, where)).toEqual({
    links: { "/link/c": "/data/a/c" },
    volumes: [
      { path: "/data/a", pods: ["/data/a", "/data/a/b", "/link/c"] },
      { path: "/data/ab", pods: ["/data/ab"] },
    ],
    ownsProvisioned: false,
    leftOut: foreign,
  });
});

test.for([
  ["a claim", { 10: { 1: "data" } }, true],
  ["the provisioner's directory", { 1: { 1: "/var/local-path-provisioner/" } }, true],
  ["a directory in a volume", { 1: { 1: "/data/a/b" } }, true],
  ["a directory around a volume", { 1: { 1: "/data" } }, true],
  ["another directory", { 1: { 1: "/data/ab" } }, false],
  ["an emptyDir", { 2: {} }, false],
])("whether a pod that mounts %s may write to volumes", ([, source, expected]) => {
  const pod = podOf(stored({ 2: { 1: { 1: "volume", 2: source } } }));
  expect(mayWriteVolumes(pod, { volumes: [{ path: "/data/a" }] })).toBe(expected);
});
