import { execFile } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import gate from "../../../src/kernel/boot/scripts/gate.sh";
import sign from "../../../src/kernel/boot/scripts/sign-certificates.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const CERTIFICATE = "serving/kube-scheduler/kube-scheduler.crt";
const PATIENT = { timeout: 30_000 };
const run = promisify(execFile);

/** A node whose scheduler is held. Its API server's port is open, and /readyz answers with the file `status`. */
async function heldNode(files = {}) {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const node = scratchFolder({
    "gate.sh": gate,
    "sign-certificates.sh": sign,
    "etc/kubernetes/scheduler.conf": `    server: https://127.0.0.1:${server.address().port}\n`,
    "etc/kubernetes/manifests/kube-controller-manager.yaml": "- --tls-cert-file=/theirs.crt\n",
    "bin/curl": '#!/bin/sh\nprintf . >>"$KINDRED_ROOT/calls"\ncat "$KINDRED_ROOT/status"\n',
    status: "500",
    calls: "",
    ...files,
  });
  node.write(
    "etc/kubernetes/manifests/kube-scheduler.yaml",
    `- --cert-dir=${node.path("serving")}/kube-scheduler\n`,
  );
  const env = { KINDRED_ROOT: node.root, PATH: `${node.path("bin")}:${process.env.PATH}` };
  const act = (...args) => run("bash", [node.path("gate.sh"), node.path("serving"), ...args], { env });
  await act("close");
  return { ...node, act, isHeld: () => statSync(node.path(CERTIFICATE)).isFIFO() };
}

onLinux.each(["200", "401"])(
  "a component waits until /readyz answers %s, and then reads its certificate",
  async (status) => {
    const node = await heldNode();
    // As the component does, it opens the file once to see that it can, and again to read it.
    const component = run("sh", ["-c", ': <"$0" && cat "$0"', node.path(CERTIFICATE)]);
    onTestFinished(() => void component.child.kill());
    const opened = node.act("open-when-ready", "60");
    await expect.poll(() => node.read("calls").length, PATIENT).toBeGreaterThan(2);
    expect([node.isHeld(), component.child.exitCode]).toEqual([true, null]);

    node.write("status", status);
    await opened;
    expect(new X509Certificate((await component).stdout).subject).toBe("CN=localhost");
    expect(readdirSync(node.path("serving/kube-scheduler")).sort()).toEqual([
      "kube-scheduler.crt",
      "kube-scheduler.key",
    ]);
  },
);

onLinux.each([
  ["at the deadline, though the API server never gets ready", ["open-when-ready", "1"]],
  ["when its service is stopped", ["open"]],
])("the gate opens %s, and does not close again", async (_, args) => {
  const node = await heldNode();
  expect(node.isHeld()).toBe(true);
  await node.act(...args);
  await node.act("close");
  expect(node.isHeld()).toBe(false);
});

onLinux("a component whose manifest names another certificate is not held", async () => {
  expect(readdirSync((await heldNode()).path("serving"))).toEqual(["kube-scheduler"]);
});

onLinux("if openssl fails, the component finds no half of a pair", async () => {
  const openssl = '#!/bin/bash\ntouch "${@: -3:1}"\nexit 1\n';
  expect(readdirSync((await heldNode({ "bin/openssl": openssl })).path("serving/kube-scheduler"))).toEqual(
    [],
  );
});
