import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { createPrivateKey, KeyObject, webcrypto, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect, createServer } from "node:tls";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createCertificates, permittedDomains } from "../src/authority.ts";
import { readOwnAuthority } from "../src/own-authority.ts";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
// With so many names, the constraints need lengths of two bytes.
const DOMAINS = [
  "localhost",
  "test",
  ...Array.from({ length: 20 }, (_, index) => `team-${index}.example.org`),
];
const { authority, listener } = await createCertificates("kind", [
  ...DOMAINS,
  "127.0.0.1",
  "::1",
  "::ffff:10.0.0.1",
]);

/** What a TLS client that trusts the CA says of a certificate that the CA's key has signed for a name. */
async function verdictOn(type, value) {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign"]);
  const pkcs8 = createPrivateKey(authority.key).export({ type: "pkcs8", format: "der" });
  const leaf = await x509.X509CertificateGenerator.create({
    subject: "O=test",
    issuer: new x509.X509Certificate(authority.certificate).subjectName,
    publicKey: keys.publicKey,
    signingKey: await webcrypto.subtle.importKey("pkcs8", pkcs8, ALGORITHM, false, ["sign"]),
    signingAlgorithm: ALGORITHM,
    extensions: [new x509.SubjectAlternativeNameExtension([{ type, value }])],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  const server = createServer({ key, cert: leaf.toString("pem") }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const socket = connect(server.address().port, "127.0.0.1", {
    ca: authority.certificate,
    checkServerIdentity: () => undefined,
  });
  return once(socket, "secureConnect")
    .then(
      () => "trusted",
      (error) => error.message,
    )
    .finally(() => [socket.destroy(), server.close()]);
}

test.each([
  ["dns", "localhost", "trusted"],
  ["dns", "a.b.localhost", "trusted"],
  ["dns", "shop.test", "trusted"],
  ["ip", "127.0.0.1", "trusted"],
  ["ip", "::1", "trusted"],
  ["ip", "::ffff:a00:1", "trusted"],
  ["dns", "example.com", "permitted subtree violation"],
  ["dns", "notlocalhost", "permitted subtree violation"],
  ["dns", "localhost.example.com", "permitted subtree violation"],
  ["ip", "192.0.2.1", "permitted subtree violation"],
  ["ip", "2001:db8::1", "permitted subtree violation"],
])("a certificate for %s %s: %s", async (type, value, verdict) => {
  expect(await verdictOn(type, value)).toBe(verdict);
});

test("two clusters of one name have CAs of different names", async () => {
  const [first, second] = [authority, (await createCertificates("kind", ["localhost"])).authority].map(
    ({ certificate }) => new X509Certificate(certificate).subject,
  );
  expect(first).toContain("OU=kind");
  expect(first).not.toBe(second);
});

test("the domains that a CA is confined to can be read back", () => {
  expect(permittedDomains(authority.certificate)).toEqual(DOMAINS);
  expect(permittedDomains(listener.certificate)).toEqual([]);
});

describe("the user's own CA", () => {
  const directory = mkdtempSync(join(tmpdir(), "ca-"));
  afterAll(() => rmSync(directory, { recursive: true }));
  const read = ({
    certificate = authority.certificate,
    key = authority.key,
    domains = undefined,
    ...paths
  }) => {
    const ca = { certificate: join(directory, "ca.pem"), key: join(directory, "ca.key") };
    writeFileSync(ca.certificate, certificate);
    writeFileSync(ca.key, key);
    return readOwnAuthority({ ca: { ...ca, ...paths.ca }, domains });
  };

  test("may be one file as Windows saves it, whose key is not kept with the certificate", async () => {
    const both = Buffer.from(
      `\uFEFF${authority.key}${authority.certificate}`.replaceAll("\n", "\r\n"),
      "utf16le",
    );
    expect(await read({ certificate: both, key: both, domains: ["shop.test"] })).toEqual(authority);
  });

  const encrypted = createPrivateKey(authority.key).export({
    type: "pkcs8",
    format: "pem",
    cipher: "aes-128-cbc",
    passphrase: "word",
  });
  test.each([
    ["is not the key of", { key: listener.key }],
    ["is not the certificate of a CA", listener],
    ["holds no certificate", { certificate: authority.key }],
    ["holds no private key", { key: authority.certificate }],
    ["it is encrypted", { key: encrypted }],
    ["and not for example.com", { domains: ["test", "example.com"] }],
    ["at most 100 kB", { certificate: "x".repeat(100_001) }],
    ["it is not a file", { ca: { key: directory } }],
    ["ENOENT", { ca: { key: join(directory, "absent") } }],
  ])("is refused with: %s", async (cause, files) => {
    await expect(read(files)).rejects.toMatchObject({
      code: "INVALID_CONFIG",
      message: expect.stringContaining(cause),
    });
  });

  test("is refused once it has expired", async () => {
    vi.setSystemTime(Date.now() + 4000 * 86_400_000);
    onTestFinished(() => vi.useRealTimers());
    await expect(read({})).rejects.toThrow("expired on");
  });
});
