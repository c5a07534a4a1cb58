import { X509Certificate } from "node:crypto";
import { expect } from "vitest";
import { onLinux, scratchFolder } from "../../core/test/scratch-folder.ts";
import { signingFiles } from "../src/certificates.ts";
import script from "../src/scripts/certificates.sh";

const KUBELET = "var/lib/kubelet/pki/kubelet.crt";

function nodeWith(files) {
  const folder = scratchFolder({
    ...Object.fromEntries(files.map(({ path, content }) => [path, content])),
    "bin/getent": '#!/bin/sh\ncat "$KINDRED_ROOT/addresses"\n',
    "bin/systemctl": '#!/bin/sh\necho "$@" >>"$KINDRED_ROOT/systemctl"\n',
    addresses: "172.18.0.2      STREAM node\n172.18.0.2      DGRAM\nfc00::2         STREAM\n",
  });
  const run = (...args) => {
    const { status, stdout, stderr } = folder.run(script, args);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const sign = () => (run("sign-kubelet"), new X509Certificate(folder.read(KUBELET)));
  return { ...folder, run, sign };
}

onLinux(
  "a kubelet's certificate has its present addresses, and another node's authority vouches for it",
  () => {
    const files = signingFiles();
    const node = nodeWith(files);
    const authority = new X509Certificate(nodeWith(files).run("authority"));
    const first = node.sign();
    expect([authority.ca, first.ca, first.checkIssued(authority), first.verify(authority.publicKey)]).toEqual(
      [true, false, true, true],
    );
    expect(["172.18.0.2", "fc00::2"].filter((address) => !first.checkIP(address))).toEqual([]);

    node.write("addresses", "172.18.0.9 STREAM node\n");
    node.write("var/lib/kubelet/kubeadm-flags.env", 'ARGS="--node-ip=10.0.0.1,fd00::1 --v=1"\n');
    const moved = node.sign();
    const addresses = ["172.18.0.2", "172.18.0.9", "10.0.0.1", "fd00::1"];
    expect(addresses.filter((address) => !moved.checkIP(address))).toEqual(["172.18.0.2"]);
  },
);

onLinux("a kubelet is restarted only if its certificate is not the authority's", () => {
  const node = nodeWith(signingFiles());
  node.sign();
  node.run("adopt-kubelet");
  expect(node.read("systemctl")).not.toContain("restart");

  const other = nodeWith(signingFiles());
  other.write(KUBELET, node.read(KUBELET));
  other.run("adopt-kubelet");
  expect(other.read("systemctl")).toMatch(/daemon-reload\ntry-restart kubelet\n$/);
});

onLinux("the server gets a key, and then a certificate for its name", () => {
  const pems = nodeWith(signingFiles()).run("server", "metrics-server.kube-system.svc");
  expect(pems).toMatch(/^-----BEGIN PRIVATE KEY/);
  expect(new X509Certificate(pems).subjectAltName).toBe("DNS:metrics-server.kube-system.svc");
});
