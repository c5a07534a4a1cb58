import { once } from "node:events";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { expectDns, inNode, namesOf } from "../../src/cluster-checks.ts";
import { startDatabase } from "../../src/databases.ts";
import { derivedNodeImage, engineContents, eventually, KINDRED_BIN, useCluster } from "../../src/index.ts";
import { INSPECT_LAYERS, loadLayeredImage } from "../../src/layered-image.ts";
import { serve } from "../../src/web-server.ts";
import {
  componentVersions,
  expectVersion,
  LONG,
  NEW,
  OLD,
  placeOf,
  PREVIOUS_IMAGE,
  startWriter,
  UPGRADE,
} from "../suites/upgrade.ts";

const NODE = "control-plane";
const cluster = useCluster({ name: "rising", image: PREVIOUS_IMAGE });
let database, place, contents, etcd, loaded;

async function expectAllKept() {
  expect(await database.run("cat /data/row")).toBe("kept");
  expect(await inNode(cluster, NODE, "cat /etc/mine")).toBe("mine");
  expect(await placeOf(cluster, [NODE])).toEqual(place);
  expect(await cluster.runPod(INSPECT_LAYERS, { image: loaded })).toBe("new 2 12:34");
  const page = async () =>
    (await fetch("http://127.0.0.1:8091", { signal: AbortSignal.timeout(3000) })).text();
  expect(await eventually(page)).toBe("served\n");
  const { containers, volumes } = await engineContents(cluster.provider);
  expect([containers, volumes.length]).toEqual([contents.containers, contents.volumes.length]);
}

beforeAll(async () => {
  database = await startDatabase(cluster, `rising-${NODE}`);
  await database.run("printf kept >/data/row");
  await inNode(cluster, NODE, "printf mine >/etc/mine");
  loaded = await loadLayeredImage(cluster, "loaded");
  await serve(cluster, { text: "served", nodePort: 30091 });
  await cluster.kindred(["create", "port", "8091:30091"]);
  await cluster.kindred(["create", "checkpoint", "before", "--wait", "0s"]);
  place = await placeOf(cluster, [NODE]);
  contents = await engineContents(cluster.provider);
  etcd = await componentVersions(cluster, /\/etcd:/);
});

test("a skipped minor version is refused with the steps, before any pull", async () => {
  const far = ["upgrade", "cluster", "--kubernetes-version", "1.36"];
  const { exitCode, stderr } = await cluster.kindred(far, { reject: false });
  expect([exitCode, stderr.match(/--kubernetes-version 1\.3\d/g)?.length]).toEqual([1, 3]);
});

test.runIf(cluster.provider === "docker")("a node whose new kubelet fails is put back", LONG, async () => {
  const kubelet = "#!/bin/sh\necho 'Error: this kubelet is broken' >&2\nexit 1\n";
  const image = await derivedNodeImage("lab.test/node:broken", { "/usr/bin/kubelet": kubelet });
  const { exitCode, stderr } = await cluster.kindred(["upgrade", "cluster", "--image", image], {
    reject: false,
  });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("this kubelet is broken")]);
  expect(stderr).not.toContain("Could not clean up");
  await expectVersion(cluster, OLD);
  await expectAllKept();
  await cluster.engine(["rmi", image]);
});

test("an upgrade that is killed is finished by repeating it, and keeps everything", LONG, async () => {
  const stopWriter = startWriter(cluster);
  const child = execa(process.execPath, [KINDRED_BIN, ...UPGRADE, "--name", cluster.name], {
    env: cluster.env,
    reject: false,
  });
  // The former container is set aside while its successor is made.
  await expect
    .poll(async () => (await engineContents(cluster.provider)).containers, {
      timeout: 300_000,
      interval: 100,
    })
    .toContain(`rising-${NODE}.replaced`);
  child.kill("SIGKILL");
  await once(child, "close");

  expect((await cluster.kindred(UPGRADE)).stderr).toContain(`now runs Kubernetes ${NEW}`);
  const { acknowledged } = await stopWriter();
  expect(acknowledged.length).toBeGreaterThan(10);
  expect(await namesOf(cluster, "configmaps")).toEqual(expect.arrayContaining(acknowledged));
  await expectVersion(cluster, NEW);
  expect(await componentVersions(cluster, /\/etcd:/)).not.toEqual(etcd);
  await expectAllKept();
  expect((await cluster.kindred(UPGRADE)).stderr).toContain("already runs");
});

test("afterwards a downgrade and an older checkpoint are refused", async () => {
  const back = await cluster.kindred(["upgrade", "cluster", "--image", PREVIOUS_IMAGE], { reject: false });
  expect([back.exitCode, back.stderr]).toEqual([1, expect.stringContaining("cannot be downgraded")]);
  const rewind = await cluster.kindred(["rewind", "cluster"], { reject: false });
  expect([rewind.exitCode, rewind.stderr]).toEqual([1, expect.stringContaining("upgrade")]);
});

test("the former image can be removed, and the cluster restarts without it", LONG, async () => {
  await cluster.engine(["rmi", PREVIOUS_IMAGE]);
  await cluster.kindred(["stop", "cluster"]);
  await cluster.kindred(["start", "cluster", "--ready"]);
  await expectVersion(cluster, NEW);
  await expectAllKept();
});

test.runIf(cluster.provider === "docker")(
  "an image's changes to the pod network and the storage are made, and the user's stay",
  LONG,
  async () => {
    const edited = async (name, edit) => {
      const path = `/kind/manifests/${name}`;
      return [path, edit(await inNode(cluster, NODE, `cat ${path}`))];
    };
    const files = [
      await edited("default-cni.yaml", (text) => text.replace(/^.*(limits:|lib-modules,).*\n/gm, "")),
      await edited("default-storage.yaml", (text) =>
        text.replace("provisioner, start", "provisioner, --debug, start").replace("-m 777", "-m 0777"),
      ),
    ];
    const image = await derivedNodeImage("lab.test/node:edited", Object.fromEntries(files));
    const network = ["daemonset/kindnet", "--namespace=kube-system"];
    await cluster.kubectl(["set", "env", ...network, "MINE=kept"]);
    await cluster.kubectl(["rollout", "status", ...network]);
    await cluster.kindred(["upgrade", "cluster", "--image", image]);

    const containerOf = async (...args) => (await cluster.get(...args)).spec.template.spec.containers[0];
    const { env, resources, volumeMounts } = await containerOf(...network);
    expect(env).toContainEqual({ name: "MINE", value: "kept" });
    expect(resources.limits).toBeUndefined();
    expect(volumeMounts.map(({ name }) => name)).toEqual(["cni-cfg", "xtables-lock"]);
    const storage = "--namespace=local-path-storage";
    expect((await containerOf("deployment/local-path-provisioner", storage)).command).toContain("--debug");
    expect((await cluster.get("configmap/local-path-config", storage)).data.setup).toContain("-m 0777");
    await expectDns(cluster);
    await expectAllKept();
  },
);
