import { generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import { packFiles } from "../node/archive.ts";
import { certificatesDirectory } from "../node/documents.ts";
import type { PreparedNode } from "../node/provision.ts";
import type { Cancel } from "../provider/index.ts";

export interface KeyPair {
  readonly privateKey: string;
  readonly publicKey: string;
}

// A user may have mounted keys of their own.
const UNPACK_IF_ABSENT = 'mkdir -p "$0" && cd "$0" && { [ -e sa.key ] || tar --extract --touch; }';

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
  const stdin = packFiles([
    { path: "/sa.key", content: pair.privateKey, mode: 0o600 },
    { path: "/sa.pub", content: pair.publicKey, mode: 0o600 },
  ]);
  await node.handle.run(
    { argv: ["sh", "-c", UNPACK_IF_ABSENT, certificatesDirectory(node)], stdin },
    options,
  );
}
