// What the addon has put into a cluster, for an update that installs it again or takes it out.
import type { AddonContext, Cancel, KubernetesApi, ObjectReference } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { X509Certificate } from "node:crypto";
import type { KeyPair } from "./authority.ts";
import { DEFINITIONS_PATH } from "./gateway-api.ts";
import { GATEWAY_OBJECTS, OBJECTS } from "./manifests.ts";
import { AUTHORITY_PATH, DEFINITIONS_ANNOTATION, PUBLISHED_PATH } from "./names.ts";
import type { Settings } from "./settings.ts";
import { readStored } from "./stored.ts";

const DEFINITION = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };

/** One of the Gateway API's CRDs. */
export interface Definition {
  readonly name: string;
  readonly text: string;
}

export async function installedObjects(context: AddonContext<Settings>): Promise<ObjectReference[]> {
  const { cluster, settings, signal } = context;
  if (!settings.gatewayApi) return [...OBJECTS];
  const own = await ownDefinitions(await cluster.api({ signal }), await readDefinitions(context), { signal });
  return [...OBJECTS, ...GATEWAY_OBJECTS, ...own.map((name) => ({ ...DEFINITION, metadata: { name } }))];
}

/** The CRDs in the file that `prepare` gave the nodes. */
export async function readDefinitions({ cluster, signal }: AddonContext<Settings>): Promise<Definition[]> {
  const [controlPlane] = await cluster.internalNodes({ signal });
  const file = await controlPlane?.readFile(DEFINITIONS_PATH, { signal }).catch(ignoring("NOT_FOUND"));
  return String(file ?? "")
    .split(/^---\n/m)
    .flatMap((text) => {
      const name = /^ {2}name: (\S+)$/m.exec(text)?.[1];
      return name === undefined ? [] : { name, text };
    });
}

/** The names of the CRDs that the addon installed. An early release noted none, and installed all. */
export async function ownDefinitions(
  api: KubernetesApi,
  all: readonly Definition[],
  options: Cancel,
): Promise<string[]> {
  const published = await readStored(api, PUBLISHED_PATH, options);
  const noted = published?.metadata.annotations?.[DEFINITIONS_ANNOTATION];
  if (noted !== undefined) return noted.split(" ").filter(Boolean);
  return published ? all.map(({ name }) => name) : [];
}

/** Those that the cluster lacks. A user's own are left as they are. */
export async function missingDefinitions(
  api: KubernetesApi,
  all: readonly Definition[],
  options: Cancel,
): Promise<Definition[]> {
  const pathOf = ({ name }: Definition): string =>
    `/apis/${DEFINITION.apiVersion}/customresourcedefinitions/${name}`;
  const found = await Promise.all(all.map((definition) => readStored(api, pathOf(definition), options)));
  return all.filter((_, index) => !found[index]);
}

/** The CA that the addon made earlier, if it may sign for just these names. The user may have come to trust it. */
export async function earlierAuthority(
  api: KubernetesApi,
  names: readonly string[],
  options: Cancel,
): Promise<KeyPair | undefined> {
  const [published, secret] = await Promise.all([
    readStored(api, PUBLISHED_PATH, options),
    readStored(api, AUTHORITY_PATH, options),
  ]);
  if (!secret || published?.data.names !== names.join(" ")) return undefined;
  const [certificate, key] = [atob(secret.data["tls.crt"] ?? ""), atob(secret.data["tls.key"] ?? "")];
  return /^O=kindred$/m.test(new X509Certificate(certificate).subject) ? { certificate, key } : undefined;
}
