import "reflect-metadata";
import { AsnConvert } from "@peculiar/asn1-schema";
import {
  GeneralName,
  GeneralSubtree,
  GeneralSubtrees,
  id_ce_nameConstraints,
  NameConstraints,
} from "@peculiar/asn1-x509";
import * as x509 from "@peculiar/x509";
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
        new x509.Extension(id_ce_nameConstraints, true, constraintsTo(names)),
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

function constraintsTo(names: readonly string[]): ArrayBuffer {
  const subtrees = names.map((name) => new GeneralSubtree({ base: generalName(name) }));
  return AsnConvert.serialize(new NameConstraints({ permittedSubtrees: new GeneralSubtrees(subtrees) }));
}

function generalName(name: string): GeneralName {
  if (isIP(name) === 0) return new GeneralName({ dNSName: name });
  if (isIP(name) === 4) return new GeneralName({ iPAddress: `${name}/32` });
  // The library misreads a dotted tail, as in ::ffff:127.0.0.1. A URL writes it in hexadecimal.
  return new GeneralName({ iPAddress: `${new URL(`http://[${name}]`).hostname.slice(1, -1)}/128` });
}

/** The domains that a CA is confined to. Empty if it may sign for any. */
export function permittedDomains(certificate: string): string[] {
  const extension = new x509.X509Certificate(certificate).getExtension(id_ce_nameConstraints);
  if (!extension) return [];
  const { permittedSubtrees = new GeneralSubtrees() } = AsnConvert.parse(extension.value, NameConstraints);
  return [...permittedSubtrees].flatMap(({ base }) => base.dNSName ?? []);
}
