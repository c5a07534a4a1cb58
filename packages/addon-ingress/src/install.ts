import { type AddonContext, KindredError, type KubernetesApi, type KubernetesObject } from "@kindred/core";
import { poll, withDeadline } from "@kindred/core/addon";
import { ignoring } from "@kindred/core/internal";
import { createCertificates } from "./authority.ts";
import { OLDEST_MINOR, servesGatewayApi } from "./gateway-api.ts";
import {
  type Definition,
  earlierAuthority,
  missingDefinitions,
  ownDefinitions,
  readDefinitions,
} from "./installed.ts";
import { controller, GATEWAY_OBJECTS, groundwork, publishedData } from "./manifests.ts";
import { PUBLISHED_PATH } from "./names.ts";
import { readOwnAuthority } from "./own-authority.ts";
import { publishedPorts } from "./ports.ts";
import type { Settings } from "./settings.ts";

const SERVED_LIMIT_MS = 60_000;

/** It does not wait for the pod, which cannot start until the cluster has a pod network. */
export async function install(context: AddonContext<Settings>): Promise<void> {
  const { cluster, settings, signal, emit } = context;
  const [api, ports] = await Promise.all([cluster.api({ signal }), publishedPorts(cluster, { signal })]);
  const gatewayApi = await servesGatewayApi(api, settings, { signal });
  if (settings.gatewayApi && !gatewayApi) {
    emit({
      type: "warning",
      message: `The Gateway API needs Kubernetes 1.${OLDEST_MINOR} or later, so this cluster serves only Ingresses.`,
      remedy: "Use a newer node image, or set ingress.gatewayApi to false.",
    });
  }
  const names = [...new Set(["localhost", "127.0.0.1", "::1", ports.host, ...(settings.domains ?? [])])];
  const setup = { image: settings.image, ports, gatewayApi, names };
  const all = gatewayApi ? await readDefinitions(context) : [];
  const [missing, installed] = await Promise.all([
    missingDefinitions(api, all, { signal }),
    ownDefinitions(api, all, { signal }),
  ]);
  const layGroundwork = async (): Promise<void> => {
    const [made, own, earlier] = await Promise.all([
      createCertificates(cluster.name, names),
      readOwnAuthority(settings),
      earlierAuthority(api, names, { signal }),
    ]);
    const certificates = { ...made, authority: own ?? earlier ?? made.authority };
    const definitions = [...new Set([...installed, ...missing.map(({ name }) => name)])];
    await api.apply(groundwork(setup, certificates, definitions), { signal });
  };

  // A Traefik that starts before the CRDs backs off, and can miss them for most of a minute.
  await Promise.all([missing.length > 0 && applyDefinitions(context, missing), layGroundwork()]);
  await api.apply([controller(setup)], { signal });
  if (gatewayApi) await applyOnceServed(api, GATEWAY_OBJECTS, signal);
}

/** A restored cluster gets new ports where its config leaves them open, and redirects must name those. */
export async function republish({ cluster, signal }: AddonContext<Settings>): Promise<void> {
  const [api, ports] = await Promise.all([
    cluster.api({ signal }),
    publishedPorts(cluster, { signal }).catch(ignoring("INGRESS_FAILED")),
  ]);
  if (!ports) return;
  const body = { data: publishedData(ports) };
  await api.request({ method: "PATCH", path: PUBLISHED_PATH, body }, { signal }).catch(ignoring("NOT_FOUND"));
}

/** kubectl reads a megabyte of YAML much faster than we could, and a user's own later apply then meets no conflict. */
async function applyDefinitions(
  { cluster, signal }: AddonContext<Settings>,
  definitions: readonly Definition[],
): Promise<void> {
  const [controlPlane] = await cluster.internalNodes({ signal });
  const argv = [
    ...["kubectl", "--kubeconfig=/etc/kubernetes/admin.conf", "apply", "--server-side", "--validate=false"],
    "--filename=-",
  ];
  await controlPlane?.run({ argv, stdin: definitions.map(({ text }) => text).join("---\n") }, { signal });
}

async function applyOnceServed(
  api: KubernetesApi,
  objects: readonly KubernetesObject[],
  signal: AbortSignal,
): Promise<void> {
  const apply = (signal: AbortSignal): Promise<true | undefined> =>
    api.apply(objects, { signal }).then(() => true as const, ignoring("NOT_FOUND"));
  await withDeadline((signal) => poll(() => apply(signal), { signal, intervalMs: 100 }), {
    signal,
    timeoutMs: SERVED_LIMIT_MS,
    expired: () =>
      new KindredError(
        "INGRESS_FAILED",
        "the API server took the Gateway API's CRDs, but does not serve them",
        {
          remedy: "Look for the cause in the API server's log, or set ingress.gatewayApi to false.",
        },
      ),
  });
}
