import { generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import { certificatesDirectory } from "../node/documents.ts";
import type { PreparedNode } from "../node/provision.ts";
import type { Cancel } from "../provider/index.ts";

export interface KeyPair {
  readonly privateKey: string;
  readonly publicKey: string;
}

// A user may have mounted keys of their own.
const WRITE_IF_ABSENT = `mkdir -p "$0" && cd "$0" && umask 077 &&
  { [ -e sa.key ] || { cat >sa.key && printf %s "$1" >sa.pub; }; }`;

/** kubeadm would make it ECDSA like the rest, but consumers of OIDC tokens depend on RS256. */
export function newServiceAccountKey(): Promise<KeyPair> {
  return promisify(generateKeyPair)("rsa", {
    modulusLength: 2048,
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
}

export async function placeServiceAccountKey(
  node: PreparedNode,
  pair: KeyPair,
  options: Cancel,
): Promise<void> {
  const argv = ["sh", "-c", WRITE_IF_ABSENT, certificatesDirectory(node), pair.publicKey];
  await node.handle.run({ argv, stdin: pair.privateKey }, options);
}
