import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { createPrivateKey, KeyObject, webcrypto, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:tls";
import { expect, test } from "vitest";
import { createCertificates } from "../src/authority.ts";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const { authority } = await createCertificates("kind");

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
  ["ip", "127.0.0.1", "trusted"],
  ["ip", "::1", "trusted"],
  ["dns", "example.com", "permitted subtree violation"],
  ["dns", "notlocalhost", "permitted subtree violation"],
  ["dns", "localhost.example.com", "permitted subtree violation"],
  ["ip", "192.0.2.1", "permitted subtree violation"],
  ["ip", "2001:db8::1", "permitted subtree violation"],
])("a certificate for %s %s: %s", async (type, value, verdict) => {
  expect(await verdictOn(type, value)).toBe(verdict);
});

test("two clusters of one name have CAs of different names", async () => {
  const [first, second] = [authority, (await createCertificates("kind")).authority].map(
    ({ certificate }) => new X509Certificate(certificate).subject,
  );
  expect(first).toContain("OU=kind");
  expect(first).not.toBe(second);
});
