import type { Cancel, ClusterAccess } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { AUTHORITY_PATH } from "./names.ts";
import { noIngress } from "./ports.ts";

/** The certificate of the CA that signs the ingress's own, as PEM. Rejects with `INGRESS_ABSENT` if there is none. */
export async function readIngressCa(cluster: ClusterAccess, options: Cancel = {}): Promise<string> {
  const api = await cluster.api(options);
  const secret = (await api.request({ path: AUTHORITY_PATH }, options).catch(ignoring("NOT_FOUND"))) as
    { readonly data: { readonly "tls.crt": string } } | undefined;
  if (!secret) throw noIngress(cluster);
  return Buffer.from(secret.data["tls.crt"], "base64").toString();
}
