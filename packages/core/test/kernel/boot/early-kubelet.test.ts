import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import script from "../../../src/kernel/boot/scripts/restart-early-kubelet.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const PATIENT = { timeout: 30_000 };

/** A node that has run before. Its API server does not listen yet, and its processes are the files in `running`. */
async function bootingNode({ hasCalledTheApi = true } = {}) {
  const server = createServer((socket) => socket.destroy());
  onTestFinished(() => void server.close());
  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(0);
  const { port } = server.address();
  await once(server.close(), "close");

  const node = scratchFolder({
    ...(hasCalledTheApi && { "var/lib/kubelet/pki/kubelet-client-current.pem": "" }),
    "etc/kubernetes/kubelet.conf": `    server: https://127.0.0.1:${port}\n`,
    "bin/systemctl": '#!/bin/sh\necho "$@" >>"$KINDRED_ROOT/systemctl"\n',
    "bin/pgrep": '#!/bin/sh\nprintf . >>"$KINDRED_ROOT/looks"\ntest -e "$KINDRED_ROOT/running/$2"\n',
    "bin/sleep": '#!/bin/sh\nprintf . >>"$KINDRED_ROOT/pauses"\nPATH=${PATH#*:} exec sleep "$@"\n',
    // A slow machine must not make an open port look closed.
    "bin/timeout": '#!/bin/sh\nshift\nexec "$@"\n',
    ...Object.fromEntries(["systemctl", "looks", "pauses"].map((name) => [name, ""])),
  });
  const env = { KINDRED_ROOT: node.root, PATH: `${node.path("bin")}:${process.env.PATH}` };
  return {
    ...node,
    listen: () => listen(port),
    boot: (seconds) => promisify(execFile)("bash", ["-c", script, "script", seconds], { env }),
    awaitSome: (name) => expect.poll(() => node.read(name).length, PATIENT).toBeGreaterThan(1),
  };
}

onLinux("the kubelet is restarted once the API server listens and the static pods run", async () => {
  const node = await bootingNode();
  node.write("etc/kubernetes/manifests/kube-controller-manager.yaml", "");
  const ended = node.boot("60");
  await node.awaitSome("pauses");
  await node.listen();
  await node.awaitSome("looks");
  expect(node.read("systemctl")).toBe("");

  node.write("running/kube-controller", "");
  await ended;
  expect(node.read("systemctl")).toBe("try-restart --no-block kubelet\n");
});

onLinux("it is left alone if the API server listened from the start", async () => {
  const node = await bootingNode();
  await node.listen();
  await node.boot("60");
  expect([node.read("systemctl"), node.read("pauses")]).toEqual(["", ""]);
});

onLinux("it is left alone if the API server never listens", async () => {
  const node = await bootingNode();
  await node.boot("1");
  expect(node.read("systemctl")).toBe("");
});

onLinux("a first boot waits for nothing", async () => {
  const node = await bootingNode({ hasCalledTheApi: false });
  await node.boot("3");
  expect([node.read("systemctl"), node.read("pauses")]).toEqual(["", ""]);
});
