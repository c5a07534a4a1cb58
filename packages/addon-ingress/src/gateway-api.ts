import {
  type Cancel,
  KindredError,
  type KubernetesApi,
  type NodeFile,
  type PrepareContext,
} from "@kindred/core";
import { cacheDirectory, download } from "@kindred/core/addon";
import { decodeText, messageOf } from "@kindred/core/internal";
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Settings } from "./settings.ts";

export interface Release {
  readonly version: string;
  readonly url: string;
  readonly sha256: string;
}

const RELEASE: Release = {
  version: "v1.5.1",
  url: "https://github.com/kubernetes-sigs/gateway-api/releases/download/v1.5.1/standard-install.yaml",
  sha256: "751002b3b91a87f7ae3bd2517c79a47a8d7ed6702901808a1cf9bd97d284f9b8",
};
/** The TLSRoute CRD uses a CEL function that came with this version, and Traefik needs that CRD. */
export const OLDEST_MINOR = 31;
export const DEFINITIONS_PATH = "/kind/gateway-api-crds.yaml";
const SOURCE_VARIABLE = "KINDRED_GATEWAY_API_CRDS";

type Context = Pick<PrepareContext<Settings>, "settings" | "env" | "signal" | "emit">;

/** The CRDs go to the nodes as a file: one that cannot be had then fails a create before any container exists. */
export async function definitionFiles(context: Context, release = RELEASE): Promise<NodeFile[]> {
  if (!context.settings.gatewayApi) return [];
  // The rest is an admission policy, which would refuse the user's own experimental or older CRDs.
  const definitions = (await obtain(release, context))
    .split(/^---\n/m)
    .filter((document) => /^kind: CustomResourceDefinition$/m.test(document));
  return [{ path: DEFINITIONS_PATH, content: definitions.join("---\n") }];
}

export async function servesGatewayApi(
  api: KubernetesApi,
  settings: Settings,
  options: Cancel,
): Promise<boolean> {
  if (!settings.gatewayApi) return false;
  const { minor } = (await api.request({ path: "/version" }, options)) as { minor: string };
  return Number.parseInt(minor) >= OLDEST_MINOR;
}

async function obtain(release: Release, context: Context): Promise<string> {
  const { settings, env, emit } = context;
  const named = settings.gatewayApiCrds ?? env[SOURCE_VARIABLE] ?? "";
  const source = named === "" ? release.url : named;
  if (!/^https?:\/\//i.test(source)) return fromSource(release, source, () => readFile(source));

  const path = join(cacheDirectory(env), `gateway-api-${release.version}.yaml`);
  // The checksum also catches a copy that was half written.
  const cached = await readFile(path).then(
    (bytes) => textOf(release, bytes),
    () => undefined,
  );
  if (cached !== undefined) return cached;
  // A login or a query may hold a secret.
  const shown = source.replace(/(?<=\/\/)[^/]*@|\?.*/g, "");
  const text = await fromSource(release, shown, () => download(source, context));
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  } catch (error) {
    emit({
      type: "warning",
      message: `The Gateway API's CRDs could not be cached, and will be downloaded again: ${messageOf(error)}`,
      remedy: "Set XDG_CACHE_HOME to a directory that you can write.",
    });
  }
  return text;
}

async function fromSource(release: Release, shown: string, read: () => Promise<Uint8Array>): Promise<string> {
  const remedy =
    `Name a copy of ${release.url} in ingress.gatewayApiCrds or ${SOURCE_VARIABLE}. ` +
    "For Ingress alone, set ingress.gatewayApi to false.";
  const bytes = await read().catch((cause: unknown) => {
    const reason = messageOf(cause).includes(shown) ? messageOf(cause) : `${shown}: ${messageOf(cause)}`;
    throw new KindredError("INGRESS_FAILED", `cannot get the Gateway API's CRDs: ${reason}`, {
      remedy,
      cause,
    });
  });
  const text = textOf(release, bytes);
  if (text !== undefined) return text;
  const message = `${shown} is not standard-install.yaml of Gateway API ${release.version}: its checksum differs`;
  throw new KindredError("INGRESS_FAILED", message, { remedy });
}

/** The release's text, if that is what the bytes hold. Windows and git may have changed its encoding and line ends. */
function textOf({ sha256 }: Release, bytes: Uint8Array): string | undefined {
  const text = `${decodeText(bytes)?.replaceAll("\r\n", "\n").trimEnd() ?? ""}\n`;
  return createHash("sha256").update(text).digest("hex") === sha256 ? text : undefined;
}
