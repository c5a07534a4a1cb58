import { randomBytes } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { inNode } from "../../src/cluster-checks.ts";
import { PLUGIN_FOLDER, servePlugin } from "../../src/device-plugin.ts";
import {
  BUSYBOX_IMAGE,
  configFile,
  engineContents,
  eventually,
  NODE_IMAGE,
  program,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";

const SPEC = "/etc/cdi/widgets.yaml";
/** Twins of /dev/zero, in a folder that only this sandbox has. */
const [FIRST, SECOND] = ["/dev/shm/widget-first", "/dev/shm/widget-second"];
const READ_WIDGET = "head -c 4 /dev/widget0 | od -An -tx1";
const ZEROS = "00 00 00 00";

export function testDevices(provider: string): void {
  const [files, plugins] = [scratchDirectory(), scratchDirectory()];
  // Not in /tmp, which a node clears at each boot.
  const hook = "/usr/local/bin/widget-hook";
  const config = {
    nodes: [{ role: "control-plane", extraMounts: [{ hostPath: plugins, containerPath: PLUGIN_FOLDER }] }],
  };
  const extensions = {
    network: { name: "devices" },
    devices: {
      "control-plane": ["example.com/widget=all", `${SECOND}:/dev/plain`],
      worker: ["example.com/widget=1"],
    },
  };
  const cluster = testCluster({ name: "devices", provider, config, extensions });

  /** As NVIDIA's, it has a device for all units, a library of the driver, and a hook that is a program of the machine. */
  function writeSpec(driver: string): void {
    const units = [FIRST, SECOND].map((hostPath, index) => ({ path: `/dev/widget${index}`, hostPath }));
    const library = join(files, `library-${driver}`);
    writeFileSync(library, `${driver}\n`);
    const spec = {
      cdiVersion: "0.5.0",
      kind: "example.com/widget",
      devices: [
        ...units.map((unit, index) => ({ name: String(index), containerEdits: { deviceNodes: [unit] } })),
        { name: "all", containerEdits: { deviceNodes: units } },
      ],
      containerEdits: {
        env: [`WIDGET_DRIVER=${driver}`],
        mounts: [{ hostPath: library, containerPath: `/opt/widget/${driver}`, options: ["ro", "bind"] }],
        hooks: [{ hookName: "createRuntime", path: hook, args: ["widget-hook"] }],
      },
    };
    writeFileSync(SPEC, JSON.stringify(spec));
  }

  async function expectPodOpensWidget(driver: string): Promise<void> {
    const resource = "example.com/widget";
    onTestFinished(
      await eventually(() => servePlugin({ folder: plugins, resource, cdiName: `${resource}=0` })),
    );
    await inNode(cluster, "control-plane", "rm -f /run/widget-hook-ran");
    const script = `${READ_WIDGET}; echo $WIDGET_DRIVER; cat /opt/widget/*; ls /dev/widget*`;
    const container = {
      name: "main",
      image: BUSYBOX_IMAGE,
      imagePullPolicy: "IfNotPresent",
      command: ["sh", "-ec", script],
      resources: { limits: { [resource]: 1 } },
    };
    // A kubelet refuses a pod for good if it has yet to hear of the plugin's devices, so each try takes a new pod.
    const name = await eventually(async () => {
      const name = `user-${randomBytes(4).toString("hex")}`;
      const spec = { restartPolicy: "Never", containers: [container] };
      await cluster.apply({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec });
      const { status } = await eventually(async () => {
        const pod = await cluster.get<{ status: { phase: string; reason?: string } }>("pod", name);
        expect(pod.status.phase, JSON.stringify(pod.status)).toMatch(/Succeeded|Failed/);
        return pod;
      });
      expect(status.reason).not.toBe("UnexpectedAdmissionError");
      return name;
    });
    const { stdout } = await cluster.kubectl(["logs", name]);
    expect(stdout.trim().split("\n")).toEqual([ZEROS, driver, driver, "/dev/widget0"]);
    await inNode(cluster, "control-plane", "test -e /run/widget-hook-ran");
    expect(await inNode(cluster, "control-plane", "head -c 4 /dev/plain | od -An -tx1")).toContain(ZEROS);
  }

  beforeAll(async () => {
    for (const path of [FIRST, SECOND]) await program("mknod")(["--mode=666", path, "c", "1", "5"]);
    writeFileSync(hook, "#!/bin/sh\n: >/run/widget-hook-ran\n", { mode: 0o755 });
    writeSpec("one");
  });
  afterAll(async () => {
    await cluster.delete();
    for (const path of [FIRST, SECOND, SPEC, hook]) rmSync(path, { force: true });
  });

  test.for([
    [{ devices: { worker: ["/dev/shm/absent"] } }, 'has no device "/dev/shm/absent"'],
    [{ devices: { worker: ["example.com/widget=7"] } }, "example.com/widget=0, example.com/widget=1"],
    [{ gpus: "all" }, "nvidia-ctk cdi generate"],
  ] as const)("refuses %j, and leaves nothing", async ([given, complaint]) => {
    const before = await engineContents(provider);
    const args = ["create", "cluster", "--image", NODE_IMAGE, "--config", configFile({}, given)];
    const { exitCode, stderr } = await cluster.kindred(args, { reject: false });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(complaint)]);
    expect([await engineContents(provider), existsSync("/dev/shm/absent")]).toEqual([before, false]);
  });

  test("a pod opens the CDI device that a device plugin gives it", async () => {
    await cluster.create();
    await expectPodOpensWidget("one");
  });

  test("after a stop and a new driver, a start gives pods the new one", async () => {
    await cluster.kindred(["stop", "cluster"]);
    rmSync(join(files, "library-one"));
    writeSpec("two");
    await cluster.kindred(["start", "cluster"]);
    await expectPodOpensWidget("two");
  });

  test("a node that was pruned comes back with its devices", async () => {
    await cluster.kindred(["stop", "cluster"]);
    await cluster.engine(["rm", `${cluster.name}-control-plane`]);
    await cluster.kindred(["start", "cluster"]);
    await expectPodOpensWidget("two");
  });

  test("a restored cluster has its devices", async () => {
    await cluster.kindred(["create", "snapshot", "with-devices"]);
    await cluster.delete();
    await cluster.kindred(["create", "cluster", "--from-snapshot", "with-devices"]);
    await expectPodOpensWidget("two");
  });

  test("an update takes the devices away, and gives them back", async () => {
    const update = (given: object): Promise<unknown> =>
      cluster.kindred(["update", "cluster", "--image", NODE_IMAGE, "--config", configFile(config, given)]);
    await update({ network: extensions.network });
    const left = "find /dev/widget* /dev/plain /etc/cdi/* /var/lib/kindred-cdi 2>/dev/null || true";
    expect(await inNode(cluster, "control-plane", left)).toBe("");
    await update(extensions);
    await expectPodOpensWidget("two");
  });

  test("a node that is added gets the devices of its role, and no others", async () => {
    await cluster.kindred(["create", "node"]);
    const script = 'ls /dev/widget* /dev/plain 2>/dev/null || true; grep -o \'"name":"[^"]*\' /etc/cdi/*';
    expect(await inNode(cluster, "worker", script)).toBe('/dev/widget1\n"name":"1');
  });
}
