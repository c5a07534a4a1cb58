import { expect, test } from "vitest";
import { deviceNames, parseSpec, requiredFiles, specsInNode } from "../../../src/features/devices/cdi.ts";
import { failureOf, NODE, world } from "../../world/world.ts";

/** In the shape that `nvidia-ctk cdi generate` writes, for a driver that is not at the machine's root. */
const GPUS = `---
cdiVersion: 0.5.0
kind: nvidia.com/gpu
devices:
  - name: "0"
    containerEdits: &first
      deviceNodes: [{ path: /dev/nvidia0, hostPath: /driver/dev/nvidia0 }]
  - { name: GPU-aa, containerEdits: *first }
  - name: "1"
    containerEdits:
      deviceNodes: [{ path: /dev/nvidia1, major: 195, minor: 1 }]
  - name: all
    containerEdits:
      deviceNodes: [{ path: /dev/nvidia0, hostPath: /driver/dev/nvidia0 }, { path: /dev/nvidia1, major: 195, minor: 1 }]
containerEdits:
  env: [NVIDIA_VISIBLE_DEVICES=void]
  hooks: [{ hookName: createContainer, path: /usr/bin/nvidia-cdi-hook, args: [nvidia-cdi-hook, update-ldcache] }]
  mounts:
    - { hostPath: /driver/lib/libcuda.so.1, containerPath: /lib/libcuda.so.1, options: [ro, rbind] }
    - { hostPath: tmpfs, containerPath: /scratch, type: tmpfs }
`;
const specs = [parseSpec(GPUS)];

test.for([
  ["all", ["0", "GPU-aa", "1", "all"]],
  ["0", ["0", "GPU-aa"]],
])("a node that is given the GPU %s can give pods %j", ([given, names]) => {
  expect(specsInNode(specs, [`nvidia.com/gpu=${given}`])[0].devices.map(({ name }) => name)).toEqual(names);
});

test("a node's spec finds each file where the node has it, and keeps all else", () => {
  const [spec] = JSON.parse(JSON.stringify(specsInNode(specs, ["nvidia.com/gpu=0"])));
  expect(spec.devices[0].containerEdits).toEqual({ deviceNodes: [{ path: "/dev/nvidia0" }] });
  const { mounts, ...others } = specs[0].containerEdits;
  expect(spec.containerEdits).toEqual({
    ...others,
    mounts: [{ ...mounts[0], hostPath: "/lib/libcuda.so.1" }, mounts[1]],
  });
  expect(requiredFiles(specs)).toEqual([
    "/driver/lib/libcuda.so.1",
    "/driver/dev/nvidia0",
    "/usr/bin/nvidia-cdi-hook",
  ]);
});

test("a later spec overrides a device, and a file that is no spec is passed over", () => {
  const later = {
    cdiVersion: "0.6.0",
    kind: "nvidia.com/gpu",
    devices: [{ name: "1", containerEdits: { env: ["A=b"] } }],
  };
  const inNode = specsInNode([...specs, parseSpec(JSON.stringify(later))], ["nvidia.com/gpu=1"]);
  expect([deviceNames(inNode), inNode[0].cdiVersion]).toEqual([["nvidia.com/gpu=1"], "0.6.0"]);
  expect(["", "{", "kind: a/b"].map(parseSpec)).toEqual(Array(3).fill(undefined));
});

/** An engine whose machine has that spec, and every file but those that are named. */
async function machine({ containerd = "v2.1.3", missing = [], info = { cdiSpecDirs: ["/etc/cdi"] } } = {}) {
  const made = await world({ info, capabilities: { passesDevices: true } });
  const { exec } = made.provider.containers;
  made.provider.containers.exec = async (id, command, options) => {
    const [program, , , script, , asked, ...paths] = command.argv;
    if (program === "containerd") return { exitCode: 0, stdout: `containerd x ${containerd} 1`, stderr: "" };
    const result = await exec(id, command, options);
    if (script !== "read-machine.sh") return result;
    const answer = (path) =>
      ({ specs: GPUS, files: btoa("hook"), types: missing.includes(path) ? "missing" : "device" })[asked];
    return { ...result, stdout: paths.map((path) => `${answer(path)}\0`).join("") };
  };
  return made;
}

test("nodes get their devices, also when they are added or restored", async () => {
  const made = await machine({ containerd: "v1.7.18" });
  await made.create({ extensions: { gpus: 1, devices: { worker: ["/dev/kvm"] } } });
  await made.cluster.addNode();
  const inNode = (path) => made.provider.container(NODE).readFile(path);
  expect(inNode("/etc/containerd/config.toml")).toContain("enable_cdi = true");
  expect(inNode("/var/lib/kindred-cdi.new/programs/usr/bin/nvidia-cdi-hook")).toBe("hook");
  await made.cluster.snapshot("saved");
  await made.restore({ replace: true });

  const gpu = { type: "cdi", name: "nvidia.com/gpu=0" };
  expect((await made.containers()).map((name) => made.provider.container(name).spec.devices)).toEqual([
    [gpu],
    [{ type: "host", source: "/dev/kvm", target: "/dev/kvm" }, gpu],
  ]);
});

test("a device that has gone refuses a new node and a restore, and the cluster runs on", async () => {
  const missing = [];
  const { create, cluster, restore, containers, kindred } = await machine({ missing });
  await create({ extensions: { devices: { worker: ["/dev/kvm"] } } });
  await cluster.snapshot("saved");
  missing.push("/dev/kvm");
  const failures = [await failureOf(cluster.addNode()), await failureOf(restore({ replace: true }))];
  expect(failures).toMatchObject(Array(2).fill({ code: "DEVICE_NOT_FOUND" }));
  expect([await containers(), (await kindred.list())[0].state]).toEqual([[NODE], "running"]);
});

test("in an exported config, a node's own devices go to the node that takes its place", async () => {
  const { create, cluster } = await machine();
  const devices = { "dev-worker": ["/dev/gone"], worker2: ["/dev/kept"], "control-plane": ["/dev/kvm"] };
  await create({ workers: 2, extensions: { devices } });
  await cluster.removeNode("worker", { force: true });
  const { documents } = await cluster.exportConfig();
  expect(documents[1].devices).toEqual({ "dev-worker": ["/dev/kept"], "control-plane": ["/dev/kvm"] });
});

test.for([
  [{ missing: ["/dev/kvm"] }, "/dev/kvm", "DEVICE_NOT_FOUND", 'no device "/dev/kvm"'],
  [{}, "nvidia.com/gpu=2", "DEVICE_NOT_FOUND", "It has nvidia.com/gpu=0, "],
  [{}, "example.com/fpga=0", "DEVICE_NOT_FOUND", "no spec in /etc/cdi"],
  [
    { missing: ["/driver/lib/libcuda.so.1"] },
    "nvidia.com/gpu=0",
    "DEVICE_NOT_FOUND",
    "nvidia-ctk cdi generate",
  ],
  [{ containerd: "v1.6.9" }, "nvidia.com/gpu=0", "UNSUPPORTED", "containerd 1.7"],
  [{ info: {} }, "nvidia.com/gpu=0", "UNSUPPORTED", "does not have CDI turned on"],
])("on %j, %s is refused before any node is made", async ([facts, device, code, text]) => {
  const made = await machine(facts);
  const failure = await failureOf(made.create({ extensions: { devices: { "control-plane": [device] } } }));
  expect([failure.code, failure.message + failure.remedy]).toEqual([code, expect.stringContaining(text)]);
  expect([await made.containers(), made.ran(/^dev-/)]).toEqual([[], []]);
});
