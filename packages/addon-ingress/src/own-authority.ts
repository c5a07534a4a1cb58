import { KindredError } from "@kindred/core";
import { decodeText, messageOf } from "@kindred/core/internal";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { type KeyPair, permittedDomains } from "./authority.ts";
import type { Settings } from "./settings.ts";

const MOST_BYTES = 100_000;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const REMEDY = 'Name the PEM files of a CA, such as rootCA.pem and rootCA-key.pem in "mkcert -CAROOT".';

/** The CA that the settings name, if any. It rejects one whose certificates no client would take. */
export async function readOwnAuthority({ ca, domains }: Settings): Promise<KeyPair | undefined> {
  if (!ca) return undefined;
  const chain = await readPem(ca.certificate, "certificate", (text) =>
    (text.match(CERTIFICATE) ?? []).map((pem) => new X509Certificate(pem)),
  );
  const key = await readPem(ca.key, "key", (text) => {
    if (text.includes("ENCRYPTED")) throw new Error("it is encrypted");
    if (!text.includes("PRIVATE KEY")) throw new Error("it holds no private key as PEM");
    return createPrivateKey(text);
  });

  const signer = chain.find((certificate) => certificate.checkPrivateKey(key));
  if (chain.length === 0) throw unusable(`${ca.certificate} holds no certificate as PEM`);
  if (!signer) throw unusable(`${ca.key} is not the key of ${ca.certificate}`);
  if (!signer.ca) throw unusable(`${ca.certificate} is not the certificate of a CA`);
  if (Date.parse(signer.validTo) < Date.now())
    throw unusable(`${ca.certificate} expired on ${signer.validTo}`, "Make a new CA, and import that.");
  const permitted = permittedDomains(signer.toString());
  const isPermitted = (name: string): boolean =>
    permitted.length === 0 ||
    permitted.some((domain) => `.${name}`.endsWith(`.${domain.replace(/^\./, "")}`));
  const barred = (domains?.length ? domains : ["localhost"]).find((name) => !isPermitted(name));
  if (barred !== undefined) {
    const cause = `${ca.certificate} may sign only for ${permitted.join(", ")}, and not for ${barred}`;
    throw unusable(cause, "Name only those in ingress.domains, or use another CA.");
  }
  return {
    // Only certificates are kept, since the same file may hold the key.
    certificate: [signer, ...chain.filter((other) => other !== signer)].join(""),
    key: key.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}

async function readPem<T>(path: string, what: string, parse: (text: string) => T): Promise<T> {
  try {
    const file = await stat(path);
    if (!file.isFile() || file.size > MOST_BYTES) throw new Error("it is not a file of at most 100 kB");
    return parse(decodeText(await readFile(path)) ?? "");
  } catch (error) {
    throw unusable(`cannot read the ${what} ${path}: ${messageOf(error)}`);
  }
}

function unusable(cause: string, remedy = REMEDY): KindredError {
  return new KindredError("INVALID_CONFIG", `ingress.ca: ${cause}`, { remedy });
}
