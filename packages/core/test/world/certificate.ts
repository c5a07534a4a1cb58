import "reflect-metadata";
import { KeyObject, webcrypto } from "node:crypto";
import { X509CertificateGenerator } from "@peculiar/x509";

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
const certificate = await X509CertificateGenerator.createSelfSigned({
  name: "CN=kubernetes",
  keys,
  signingAlgorithm: algorithm,
});

/** One throwaway identity, which serves as CA, server and client. */
export const TLS = {
  cert: certificate.toString("pem"),
  key: KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }),
};

const [cert, key] = [TLS.cert, TLS.key].map((pem) => Buffer.from(pem).toString("base64"));

export const ADMIN_CONF = JSON.stringify({
  clusters: [{ name: "c", cluster: { server: "https://node:6443", "certificate-authority-data": cert } }],
  users: [{ name: "u", user: { "client-certificate-data": cert, "client-key-data": key } }],
  contexts: [{ name: "x", context: { cluster: "c", user: "u" } }],
});
