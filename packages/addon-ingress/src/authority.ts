import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { rangeOf } from "@kindred/core/addon";
import { KeyObject, randomBytes, webcrypto } from "node:crypto";
import { isIP } from "node:net";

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

/** The CA can vouch only for `names`: IP addresses, and domains with all that is below them. */
export async function createCertificates(cluster: string, names: readonly string[]): Promise<Certificates> {
  const { digitalSignature, keyCertSign } = x509.KeyUsageFlags;
  const [authority, listener] = await Promise.all([
    // Trust stores tell CAs apart by name, and may still hold that of an earlier cluster with this name.
    selfSigned(
      [{ O: ["kindred"] }, { OU: [cluster] }, { CN: [`Ingress CA ${randomBytes(4).toString("hex")}`] }],
      [
        new x509.BasicConstraintsExtension(true, 0, true),
        new x509.KeyUsagesExtension(keyCertSign, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.Extension(NAME_CONSTRAINTS, true, constraintsTo(names)),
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

/** RFC 5280's NameConstraints, for which the library has no class. */
function constraintsTo(names: readonly string[]): Uint8Array<ArrayBuffer> {
  const subtrees = names.flatMap((name) => {
    const length = { 4: 4, 6: 16 }[isIP(name)];
    if (!length) return der(TAGS.sequence, der(TAGS.dnsName, [...Buffer.from(name)]));
    const address = Buffer.from(
      rangeOf(name)
        .first.toString(16)
        .padStart(2 * length, "0"),
      "hex",
    );
    return der(TAGS.sequence, der(TAGS.ipAddress, [...address, ...address.map(() => 0xff)]));
  });
  return Uint8Array.from(der(TAGS.sequence, der(TAGS.permittedSubtrees, subtrees)));
}

/** The domains that a CA is confined to. Empty if it may sign for any. */
export function permittedDomains(certificate: string): string[] {
  const extension = new x509.X509Certificate(certificate).getExtension(NAME_CONSTRAINTS);
  let contents = extension ? [Buffer.from(extension.value)] : [];
  for (const tag of [TAGS.sequence, TAGS.permittedSubtrees, TAGS.sequence, TAGS.dnsName])
    contents = contents.flatMap((bytes) => contentsWith(tag, bytes));
  return contents.map(String);
}

/** For contents of under 65536 bytes. */
function der(tag: number, contents: readonly number[]): number[] {
  const { length } = contents;
  const digits = length < 256 ? [length] : [length >> 8, length & 0xff];
  return [tag, ...(length < 128 ? [] : [0x80 + digits.length]), ...digits, ...contents];
}

/** Of a run of DER values, the contents of those that have the tag. */
function contentsWith(tag: number, bytes: Buffer): Buffer<ArrayBuffer>[] {
  if (bytes.length === 0) return [];
  const digits = Math.max(0, bytes.readUInt8(1) - 0x80);
  const end = 2 + digits + (digits > 0 ? bytes.readUIntBE(2, digits) : bytes.readUInt8(1));
  const first = bytes[0] === tag ? [Buffer.from(bytes.subarray(2 + digits, end))] : [];
  return [...first, ...contentsWith(tag, bytes.subarray(end))];
}
