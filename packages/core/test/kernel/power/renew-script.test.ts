import { expect } from "vitest";
import renew from "../../../src/kernel/power/scripts/renew-control-plane.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const noting = (then = "") => `#!/bin/sh\necho "\${0##*/} $1 $2" >>calls\n${then}\n`;

function renewWith(kubeadm) {
  const node = scratchFolder({
    "bin/kubeadm": noting(kubeadm),
    "bin/systemctl": noting(),
    // It lists one container, which then cannot be stopped.
    "bin/crictl": noting('[ "$1" = ps ] && echo abc'),
  });
  const { status, stderr } = node.run(renew);
  return { status, stderr, calls: node.read("calls").trim().split("\n") };
}

onLinux("the kubelet restarts after a renewal, even if a component has already exited", () => {
  expect(renewWith("echo renewed")).toEqual({
    status: 0,
    stderr: "",
    calls: [
      "kubeadm certs renew",
      "systemctl start containerd",
      "crictl ps --quiet",
      "crictl stop --timeout",
      "systemctl restart kubelet",
    ],
  });
});

onLinux("a renewal that fails says why, and stops nothing", () => {
  const calls = ["kubeadm certs renew"];
  expect(renewWith("echo no CA; exit 2")).toEqual({ status: 1, stderr: "no CA\n", calls });
});
