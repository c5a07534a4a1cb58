import type { Cancel, ClusterAccess } from "@kindred/core";
import { AUTHORITY_PATH } from "./names.ts";
import { noIngress } from "./ports.ts";
import { readStored } from "./stored.ts";

/** The certificate of the CA that signs the ingress's own, as PEM. Rejects with `INGRESS_ABSENT` if there is none. */
export async function readIngressCa(cluster: ClusterAccess, options: Cancel = {}): Promise<string> {
  const secret = await readStored(await cluster.api(options), AUTHORITY_PATH, options);
  const certificate = secret?.data["tls.crt"];
  if (certificate === undefined) throw noIngress(cluster);
  return Buffer.from(certificate, "base64").toString();
}
