import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { KeyObject, randomBytes, webcrypto } from "node:crypto";

export interface KeyPair {
  readonly certificate: string;
  readonly key: string;
}

export interface Certificates {
  readonly authority: KeyPair;
  /** A Gateway's HTTPS listener must name one. Traefik prefers it for its names, so it has none of the user's. */
  readonly listener: KeyPair;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 86_400_000;
const LIFETIME_DAYS = 3650;
const LISTENER_NAME = "listener.kindred.invalid";
const NAME_CONSTRAINTS = "2.5.29.30";
const TAGS = { sequence: 0x30, permittedSubtrees: 0xa0, dnsName: 0x82, ipAddress: 0x87 };

export async function createCertificates(cluster: string): Promise<Certificates> {
  const { digitalSignature, keyCertSign } = x509.KeyUsageFlags;
  const [authority, listener] = await Promise.all([
    // Trust stores tell CAs apart by name, and may still hold that of an earlier cluster with this name.
    selfSigned(
      [{ O: ["kindred"] }, { OU: [cluster] }, { CN: [`Ingress CA ${randomBytes(4).toString("hex")}`] }],
      [
        new x509.BasicConstraintsExtension(true, 0, true),
        new x509.KeyUsagesExtension(keyCertSign, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.Extension(NAME_CONSTRAINTS, true, onlyLoopback()),
      ],
    ),
    selfSigned(
      [{ CN: [LISTENER_NAME] }],
      [
        new x509.KeyUsagesExtension(digitalSignature, true),
        new x509.SubjectAlternativeNameExtension([{ type: "dns", value: LISTENER_NAME }]),
      ],
    ),
  ]);
  return { authority, listener };
}

async function selfSigned(name: x509.JsonName, extensions: readonly x509.Extension[]): Promise<KeyPair> {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name,
    keys,
    signingAlgorithm: ALGORITHM,
    // The engine's clock may lag.
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + LIFETIME_DAYS * DAY_MS),
    extensions: [...extensions, await x509.SubjectKeyIdentifierExtension.create(keys.publicKey)],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  return { certificate: `${certificate.toString("pem")}\n`, key: key.toString() };
}

/** RFC 5280's NameConstraints, for which the library has no class: localhost and below, 127.0.0.1 and ::1. */
function onlyLoopback(): Uint8Array<ArrayBuffer> {
  const exactly = (address: readonly number[]): number[] =>
    der(TAGS.ipAddress, [...address, ...address.map(() => 0xff)]);
  const names = [
    der(TAGS.dnsName, [...Buffer.from("localhost")]),
    exactly([127, 0, 0, 1]),
    exactly([...Array<number>(15).fill(0), 1]),
  ];
  const subtrees = names.flatMap((name) => der(TAGS.sequence, name));
  return Uint8Array.from(der(TAGS.sequence, der(TAGS.permittedSubtrees, subtrees)));
}

/** For contents of under 128 bytes. */
function der(tag: number, contents: readonly number[]): number[] {
  return [tag, contents.length, ...contents];
}
