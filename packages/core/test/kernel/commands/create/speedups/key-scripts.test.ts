import { X509Certificate } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { expect } from "vitest";
import sign from "../../../../../src/kernel/provision/scripts/sign-certificates.sh";
import reissueAdmin from "../../../../../src/kernel/commands/create/speedups/scripts/reissue-admin.sh";
import writeKey from "../../../../../src/kernel/commands/create/speedups/scripts/write-service-account-key.sh";
import { onLinux, scratchFolder } from "../../../../scratch-folder.ts";

onLinux("the service account key is private, and one that exists is kept", () => {
  const node = scratchFolder();
  for (const key of ["first", "second"])
    expect(node.run(writeKey, [node.path("pki"), `public ${key}`], { input: key }).status).toBe(0);
  expect([node.read("pki/sa.key"), node.read("pki/sa.pub")]).toEqual(["first", "public first"]);
  expect(statSync(node.path("pki/sa.key")).mode & 0o777).toBe(0o600);
});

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

onLinux("a serving certificate is made only where there is neither it nor its key", () => {
  const node = scratchFolder({ "a/a.crt": "theirs", "b/b.key": "theirs" });
  const args = ["a", "b", "c"].flatMap((name) => [node.path(`${name}/${name}`), name, `DNS:${name}.test`]);
  expect(node.run(sign, args).status).toBe(0);
  expect([node.read("a/a.crt"), node.read("b/b.key")]).toEqual(["theirs", "theirs"]);
  expect([node.exists("a/a.key"), node.exists("b/b.crt")]).toEqual([false, false]);
  expect(new X509Certificate(node.read("c/c.crt")).subjectAltName).toBe("DNS:c.test");
});
