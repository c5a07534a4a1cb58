import { type AddonContext, KindredError, type KubernetesApi, type Node } from "@kindred/core";
import { poll, withDeadline } from "@kindred/core/addon";
import { ignoring } from "@kindred/core/internal";
import { makeCertificates } from "./certificates.ts";
import { isServed, readServer } from "./health.ts";
import {
  API_SERVICE_PATH,
  apiService,
  OURS,
  SECRET_PATH,
  SEE_LOG,
  SERVER_NAME,
  serverObjects,
} from "./objects.ts";
import type { Settings } from "./settings.ts";

const START_LIMIT_MS = 180_000;
const POLL_MS = 200;
/** A first exit may only mean that the node's Services did not work yet. */
const RESTARTS_TOLERATED = 3;

export async function install({ cluster, settings, signal }: AddonContext<Settings>): Promise<void> {
  const [api, [controlPlane]] = await Promise.all([
    cluster.api({ signal }),
    cluster.internalNodes({ signal }),
  ]);
  if ((await ownerOfApi(api, signal)) === "other") {
    throw new KindredError("METRICS_CONFLICT", `cluster "${cluster.name}" has a metrics API of its own`, {
      remedy: "Uninstall that metrics-server first, or leave out --metrics.",
    });
  }
  const certificates = await makeCertificates(controlPlane as Node, { serverName: SERVER_NAME, signal });
  await api.apply(serverObjects(settings.image, certificates), { signal });
}

/** An API that is registered and does not answer fails discovery and holds up namespaces, so the server comes first. */
export async function register({ cluster, settings, signal }: AddonContext<Settings>): Promise<void> {
  const [api, config] = await Promise.all([cluster.api({ signal }), cluster.config({ signal })]);
  const { data } = (await api.request({ path: SECRET_PATH }, { signal })) as { data: { "tls.crt": string } };
  const registration = [apiService(data["tls.crt"])];
  const networking = config?.cluster.networking;
  // The server cannot start until the user has installed what these leave out.
  if (networking?.disableDefaultCNI || networking?.kubeProxyMode === "none")
    return api.apply(registration, { signal });

  let trouble: string | undefined;
  const failure = (): KindredError =>
    new KindredError(
      "METRICS_FAILED",
      `metrics-server does not answer: ${trouble ?? "the API server cannot reach it"}`,
      {
        remedy: `Check that ${settings.image} is an image of metrics-server 0.7 or later. ${SEE_LOG}`,
      },
    );
  const isUp = async (signal: AbortSignal): Promise<boolean> => {
    const server = await readServer(api, signal);
    ({ trouble } = server);
    if (trouble !== undefined && server.restarts > RESTARTS_TOLERATED) throw failure();
    return trouble === undefined;
  };
  await withDeadline(
    async (signal) => {
      await poll(() => isUp(signal), { signal, intervalMs: POLL_MS });
      await api.apply(registration, { signal });
      await poll(() => isServed(api, signal), { signal, intervalMs: POLL_MS });
    },
    { signal, timeoutMs: START_LIMIT_MS, expired: failure },
  );
}

/** The APIService goes before the server, for the same reason. */
export async function unregister({ cluster, signal }: AddonContext<Settings>): Promise<void> {
  const api = await cluster.api({ signal });
  if ((await ownerOfApi(api, signal)) === "kindred")
    await api.request({ method: "DELETE", path: API_SERVICE_PATH }, { signal }).catch(ignoring("NOT_FOUND"));
}

async function ownerOfApi(api: KubernetesApi, signal: AbortSignal): Promise<"kindred" | "other" | undefined> {
  const found = (await api.request({ path: API_SERVICE_PATH }, { signal }).catch(ignoring("NOT_FOUND"))) as
    { metadata: { labels?: Record<string, string> } } | undefined;
  return found && (found.metadata.labels?.[OURS.key] === OURS.value ? "kindred" : "other");
}
