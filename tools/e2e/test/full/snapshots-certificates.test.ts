import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createCluster, scratchDirectory } from "../../src/index.ts";
import { privateCa } from "../../src/private-ca.ts";

test("a restored cluster trusts the CA, also on a new node, though its file has gone", async () => {
  const ca = await privateCa(["any.test"]);
  await using cluster = await createCluster({
    name: "trusting",
    extensions: { caCertificates: [ca.pemPath] },
    env: { XDG_DATA_HOME: scratchDirectory() },
  });
  rmSync(ca.pemPath);
  await cluster.kindred(["create", "snapshot", "saved"]);
  await cluster.kindred(["create", "cluster", "--from-snapshot", "saved", "--replace"]);
  await cluster.kindred(["create", "node"]);
  for (const node of ["trusting-control-plane", "trusting-worker"]) {
    const { stdout } = await cluster.engine(["exec", node, "cat", "/etc/ssl/certs/ca-certificates.crt"]);
    expect(stdout).toContain(ca.pem.trim());
  }
});
