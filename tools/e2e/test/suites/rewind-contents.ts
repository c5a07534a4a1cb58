import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BUSYBOX_IMAGE, eventually } from "../../src/index.ts";
import { buildNote } from "../../src/images.ts";
import { inNode } from "../../src/cluster-checks.ts";
import { object } from "./rewind.ts";

const APP = "localhost/rewound:dev";
const IDLE = "trap exit TERM; sleep 1d & wait";
// As Redis does, it loads its data when it starts, and saves it only on SIGTERM. Here /dev/shm is its memory.
const SAVER = `cat /data/dump >/dev/shm/memory; trap 'cat /dev/shm/memory >/data/dump; exit' TERM; touch /up; sleep 1d & wait`;
// It maps a file, and copies /run/word into the mapping. The numbers are x86-64's mmap and read.
const MAPPER = `open my $file, "+>", "/var/disk/rows"; truncate $file, 5; my $map = syscall(9, 0, 5, 3, 1, fileno $file, 0);
for (;; select undef, undef, undef, 0.05) {
  next unless -s "/run/word"; open my $word, "/run/word"; syscall(0, fileno $word, $map, 5); unlink "/run/word";
}`;

export const pod = (name, container, volumes, metadata) =>
  object("v1", "Pod", name, {
    metadata,
    spec: {
      volumes,
      containers: [
        {
          name,
          image: BUSYBOX_IMAGE,
          command: ["sh", "-c", IDLE],
          volumeMounts: volumes?.map(({ name }) => ({ name, mountPath: `/${name}` })),
          ...container,
        },
      ],
    },
  });

const settings = (word) => [
  object("v1", "ConfigMap", "flags", { data: { word, [`only-${word}`]: "" } }),
  object("v1", "Secret", "password", { data: { word: btoa(word) } }),
];

/** What pods and programs find in their files and images after a rewind, on a cluster of one node. */
export function contentsTests(cluster) {
  const inside = (script) => inNode(cluster, "control-plane", script);
  const inPod = async (name, script, namespace = "default") =>
    (await cluster.kubectl(["exec", name, "--namespace", namespace, "--", "sh", "-ec", script])).stdout;
  const mapWord = (word) => inside(`echo ${word} >/run/word; while [ -e /run/word ]; do sleep 0.05; done`);
  const loadApp = async (note) => {
    await buildNote(cluster.engine, APP, note);
    await cluster.kindred(["load", "docker-image", APP]);
  };
  const read = () => inPod("reader", "cat /flags/word /both/secret; ls /flags");

  describe("with settings, images and data", () => {
    afterAll(() => cluster.engine(["rmi", APP], { reject: false }));
    beforeAll(async () => {
      await loadApp("first");
      await inside(
        `mkdir /var/disk; ln -s /var/disk /mnt/link; echo '${MAPPER}' >/root/mapper; systemd-run perl /root/mapper`,
      );
      const [accessModes, size] = [["ReadWriteOnce"], { storage: "1Mi" }];
      const metadata = { namespace: "cache" };
      const secret = { name: "password", items: [{ key: "word", path: "secret" }] };
      await cluster.apply(
        object("v1", "Namespace", "cache"),
        ...settings("first"),
        object("v1", "PersistentVolume", "linked", {
          spec: { accessModes, capacity: size, hostPath: { path: "/mnt/link" } },
        }),
        object("v1", "PersistentVolumeClaim", "data", {
          metadata,
          spec: { accessModes, resources: { requests: size } },
        }),
      );
      // A pod is refused until its namespace has a ServiceAccount.
      await eventually(() => cluster.get("serviceaccount", "default", "--namespace=cache"));
      await cluster.apply(
        pod("app", { image: APP }),
        pod("reader", {}, [
          { name: "flags", configMap: { name: "flags" } },
          { name: "both", projected: { sources: [{ secret }, { serviceAccountToken: { path: "token" } }] } },
        ]),
        pod(
          "saver",
          { command: ["sh", "-c", SAVER] },
          [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
          metadata,
        ),
      );
      await eventually(() => inPod("saver", "test -e /up; echo seed >/dev/shm/memory", "cache"));
      await mapWord("first");
      await cluster.kindred(["create", "checkpoint", "seeded", "--restart=cache"]);
    });

    test("a rewind returns only when pods and programs find the checkpoint's", async () => {
      const readerOf = async () =>
        (await cluster.get("pod", "reader")).status.containerStatuses[0].containerID;
      const [reader, before] = await Promise.all([readerOf(), read()]);
      await cluster.apply(...settings("later"));
      // A change to the pod spares the wait for the kubelet's next round.
      await eventually(async () => {
        await cluster.kubectl(["annotate", "pod/reader", `look=${Date.now()}`, "--overwrite"]);
        expect(await read()).toContain("laterlater");
      });
      await cluster.kubectl(["annotate", "pod/reader", "look-"]);
      await loadApp("later");
      await mapWord("later");
      await eventually(() => inPod("saver", "test -e /up; echo test >>/dev/shm/memory", "cache"));

      await cluster.kindred(["rewind", "cluster"]);
      expect(await read()).toBe(before);
      expect(await readerOf()).toBe(reader);
      expect((await cluster.get("pod", "reader")).metadata.annotations).not.toHaveProperty([
        "kindred.io/rewinding",
      ]);
      expect(await inPod("app", "cat /note")).toBe("later");
      expect(await inside("cat /mnt/link/rows")).toBe("first");
      expect(await eventually(() => inPod("saver", "test -e /up; cat /dev/shm/memory", "cache"))).toBe(
        "seed",
      );
    });

    test("a rewind leaves alone what was mounted into a volume since", async () => {
      await inside(
        "mkdir /var/mine /var/disk/sub; echo mine >/var/mine/file; mount --bind /var/mine /var/disk/sub",
      );
      expect(await cluster.kindred(["rewind", "cluster"], { reject: false })).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("something was mounted at /var/disk/sub"),
      });
      expect(await inside("umount /var/disk/sub; cat /var/mine/file")).toBe("mine");
    });
  });
}
