import "reflect-metadata";
import { webcrypto } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { X509CertificateGenerator } from "@peculiar/x509";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { refreshKubeconfigs } from "../../../src/kernel/kubeconfig/files.ts";
import { kubeconfigOf } from "./fixtures.ts";

const FRESH = kubeconfigOf("dev", "https://127.0.0.1:2000");

/** Refreshes a file whose certificate has so many days left, and gives what it held before and after. */
async function refreshed({ days, cluster = {}, hasMoved = false }) {
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const certificate = await X509CertificateGenerator.createSelfSigned({
    name: "CN=admin",
    keys: await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]),
    signingAlgorithm: algorithm,
    notBefore: new Date(0),
    notAfter: new Date(Date.now() + days * 86_400_000),
  });
  const before = { ...parse(kubeconfigOf("dev", "https://127.0.0.1:1000")), "current-context": "work" };
  before.users[0].user = {
    "client-certificate-data": btoa(certificate.toString("pem")),
    "client-key-data": "old",
  };
  before.contexts[0].context.namespace = "mine";
  Object.assign(before.clusters[0].cluster, cluster);
  const home = mkdtempSync(join(tmpdir(), "kubeconfig-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const path = join(home, "config");
  writeFileSync(path, stringify(before));
  await refreshKubeconfigs(FRESH, { path, env: {} }, { hasMoved });
  return { before, after: parse(readFileSync(path, "utf8")) };
}

test.each([-1, 29])("a certificate with %i days left is replaced, and nothing else", async (days) => {
  const { before, after } = await refreshed({ days });
  expect(after).toEqual({ ...before, users: parse(FRESH).users });
});

test("a port that has moved is followed", async () => {
  const { before, after } = await refreshed({ days: 31, hasMoved: true });
  expect(after).toEqual({ ...before, clusters: parse(FRESH).clusters });
});

test.each([
  { days: 31 },
  { days: 31, hasMoved: true, cluster: { server: "https://dev-control-plane:6443" } },
  { days: -1, hasMoved: true, cluster: { "certificate-authority-data": btoa("another ca") } },
])("entries that work, or are another cluster's, stay: %j", async (scene) => {
  const { before, after } = await refreshed(scene);
  expect(after).toEqual(before);
});
