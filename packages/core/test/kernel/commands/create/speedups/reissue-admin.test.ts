import { readdirSync } from "node:fs";
import { expect } from "vitest";
import reissueAdmin from "../../../../../src/kernel/commands/create/speedups/scripts/reissue-admin.sh";
import { onLinux, scratchFolder } from "../../../../scratch-folder.ts";

onLinux.each([
  { when: "is replaced once kubeadm succeeds", caKey: "pki/ca.key", status: 0, content: "new" },
  { when: "stays if kubeadm fails", caKey: "pki/ca.key", status: 3, content: "old" },
  { when: "stays under an external CA", caKey: "pki/other", status: 0, content: "old" },
])("admin.conf $when", ({ caKey, status, content }) => {
  const kubeadm = `#!/bin/sh\ncp "\${5#*=}" "\${6#*=}/admin.conf"\nexit ${status}\n`;
  const node = scratchFolder({ [caKey]: "", "etc/admin.conf": "old", "bin/kubeadm": kubeadm });
  const result = node.run(reissueAdmin, [node.path("pki"), node.path("etc/admin.conf")], { input: "new" });
  expect([result.status, node.read("etc/admin.conf")]).toEqual([status, content]);
  expect(readdirSync(node.path("etc"))).toEqual(["admin.conf"]);
});
