import { createPrivateKey } from "node:crypto";
import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { KindredError } from "../../../../../src/index.ts";
import script from "../../../../../src/kernel/commands/create/speedups/scripts/first-boot.sh";
import { onLinux, scratchFolder } from "../../../../scratch-folder.ts";
import { addonWith, intercepted, NODE, WITH_ADDON, world } from "../../../../world/world.ts";

const FIRST_PHASES = /kubeadm init .*skip-phases=preflight,wait-control-plane/;
const KEY = "/usr/local/lib/kindred/first-boot/sa.key";

describe("a create", () => {
  test("leaves kubeadm's first phases to the node, with an RSA key that is in no command line", async () => {
    const made = await world();
    await made.create();
    expect([made.ran(FIRST_PHASES), made.nodeObjects()]).toEqual([[], [NODE]]);
    expect(createPrivateKey(made.provider.container(NODE).readFile(KEY)).asymmetricKeyType).toBe("rsa");
    expect(made.ran(/PRIVATE KEY/)).toEqual([]);
  });

  test("starts the kubelet only once the addons have checked the node", async () => {
    const started = [];
    const checkNode = () => void started.push(made.ran(/first-boot end/).length);
    const made = await world({ addons: [addonWith({ checkNode })] });
    await made.create(WITH_ADDON);
    expect([started, made.ran(/first-boot end/).length]).toEqual([[0], 1]);
  });

  test("that stops before Kubernetes leaves kubeadm nothing to begin with", async () => {
    const made = await world();
    await made.create({ stopBeforeKubernetes: true });
    expect(made.provider.container(NODE).readFile(KEY)).toBeUndefined();
  });

  const mounted = {
    nodes: [
      { role: "control-plane", extraMounts: [{ hostPath: "/", containerPath: "/kind/kindred-patches" }] },
    ],
  };
  test.each([
    ["the engine cannot copy into a stopped container", { capabilities: { copiesWhileStopped: false } }, {}],
    ["the engine picks the addresses", { capabilities: { fixedAddresses: false } }, {}],
    ["a file would lie in the user's mount", {}, { cluster: mounted }],
  ])("writes the files and runs those phases after the boot if %s", async (_, engine, options) => {
    const made = await world(engine);
    const copiedWhileStopped = [];
    const provider = intercepted(made.provider, (name, [id], proceed) => {
      if (name === "containers.copyIn" && !made.provider.container(id).running) copiedWhileStopped.push(id);
      return proceed();
    });
    await made.libraryOver(provider).create(options);
    expect([copiedWhileStopped, made.ran(FIRST_PHASES).length, made.nodeObjects()]).toEqual([[], 1, [NODE]]);
  });

  test("runs kubeadm in one piece if those phases fail by themselves", async () => {
    const made = await world({ capabilities: { copiesWhileStopped: false } });
    made.beforeExec = (text) =>
      FIRST_PHASES.test(text) && Promise.reject(new KindredError("ENGINE_ERROR", "no"));
    await made.create();
    expect(made.ran(/kubeadm init --skip/).slice(1)).toEqual([
      expect.stringContaining("--skip-phases=preflight,addon,upload-config/kubeadm "),
    ]);
    expect(made.ran(/kubeadm init phase upload-config kubeadm/)).toHaveLength(1);
    expect(made.nodeObjects()).toEqual([NODE]);
  });
});

describe("the node's script", () => {
  function nodeWith(files = {}) {
    const node = scratchFolder({
      "input/sa.key": "private",
      "input/sa.pub": "public",
      "input/skip-flag": "--skip-phases=addon",
      "proc/1/environ": "https_proxy=http://a b\0OTHER=1\0",
      "run/exists": "",
      "bin/kubeadm": '#!/bin/sh\necho "$* $https_proxy $OTHER" >"$KINDRED_ROOT/kubeadm"\n',
      "bin/systemctl": '#!/bin/sh\necho "$*" >"$KINDRED_ROOT/systemctl"\n',
      ...files,
    });
    node.write("input/certificates-directory", node.path("pki"));
    return { ...node, act: (...args) => node.run(script, [node.path("input"), ...args]) };
  }

  onLinux("runs kubeadm with the container's proxies, and keeps the kubelet waiting until the end", () => {
    const node = nodeWith();
    expect(node.act("begin", "conf").status).toBe(0);
    expect(node.read("kubeadm")).toBe(
      "init --skip-token-print --skip-phases=addon --config=conf http://a b \n",
    );
    expect([node.read("pki/sa.key"), statSync(node.path("pki/sa.key")).mode & 0o777]).toEqual([
      "private",
      0o600,
    ]);
    expect([node.exists("run/kindred-kubelet-waits"), node.exists("systemctl")]).toEqual([true, false]);

    expect(node.act("end")).toMatchObject({ status: 0, stdout: "begun\n" });
    expect(node.read("systemctl")).toBe("start --no-block kubelet\n");
    expect([node.exists("run/kindred-kubelet-waits"), node.exists("input")]).toEqual([false, false]);
  });

  onLinux.each([true, false])("leaves the kubelet to kubeadm if that failed (%s) or never ran", (hasRun) => {
    const node = nodeWith({ "bin/kubeadm": "#!/bin/sh\nexit 1\n" });
    if (hasRun) node.act("begin", "conf");
    expect(node.act("end")).toMatchObject({ status: 0, stdout: "" });
    expect([node.exists("run/kindred-kubelet-waits"), node.exists("systemctl")]).toEqual([false, false]);
    expect(node.read("pki/sa.key")).toBe("private");
  });

  onLinux("keeps a key that the user has mounted", () => {
    const node = nodeWith({ "pki/sa.key": "theirs" });
    node.act("begin", "conf");
    node.act("end");
    expect([node.read("pki/sa.key"), node.exists("pki/sa.pub")]).toEqual(["theirs", false]);
  });
});
