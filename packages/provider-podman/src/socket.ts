import {
  hasLabels,
  ignoring,
  isLocalAddress,
  KindredError,
  parseReport,
  remembered,
  remoteHostOf,
  settled,
  type Cancel,
  type EngineVersion,
  type Networks,
  type Provider,
} from "@kindred/provider-kit";
import {
  apiContainers,
  apiImages,
  apiVolumes,
  findSocket,
  storedLogin,
  type EngineApi,
} from "@kindred/provider-kit/api";
import * as z from "zod/mini";
import { createBindSources } from "./bind-sources.ts";
import { containerBody } from "./container-body.ts";
import { podmanContainers } from "./containers.ts";
import { checkVersion, readInfo, type Environment } from "./engine.ts";
import { errorTexts } from "./error-texts.ts";
import { loginFiles } from "./logins.ts";
import { networkBody, readNetwork, unlessAttached } from "./networks.ts";
import { podmanImages, restateStopSignal } from "./references.ts";

/** podman's own API, for what its copy of docker's leaves out. */
const LIBPOD = "/v4.0.0/libpod";

const Version = z.object({
  Version: z.string(),
  Components: z.nullish(z.array(z.object({ Name: z.string() }))),
});

export async function overSocket(env: Environment, { signal }: Cancel): Promise<Provider> {
  const api = await findSocket({ name: "podman", addresses: socketAddresses(env), ping, errorTexts, signal });

  const info = remembered(async (options) =>
    readInfo(await api.json("GET", `${LIBPOD}/info`, options), api.address, () =>
      isLocalAddress(api.address),
    ),
  );

  const containers = apiContainers(api, async (spec, options) => {
    if (api.address.startsWith("unix:") && process.platform === "linux") await createBindSources(spec);
    return {
      path: `${LIBPOD}/containers/create`,
      body: containerBody(spec, spec.machine ? await info(options) : undefined),
    };
  });

  return {
    name: "podman",
    locate: () =>
      Promise.resolve({
        variables: { CONTAINER_HOST: api.address, CONTAINER_CONNECTION: "" },
        host: remoteHostOf(api.address),
      }),
    ping: (options) => ping(api, options),
    info,
    containers: podmanContainers(
      {
        ...containers,
        async reattach(container, { name, ipv4, ipv6 }, { signal }) {
          const body = { container, static_ips: [ipv4, ipv6].filter(Boolean) };
          await api
            .json("POST", `${LIBPOD}/networks/${encodeURIComponent(name)}/connect`, { body, signal })
            .catch(unlessAttached);
        },
        async remove(container, { signal }) {
          // Through docker's API, podman would first wait for the container to stop.
          const query = { force: "true", volumes: "true", timeout: "0" };
          const path = `${LIBPOD}/containers/${encodeURIComponent(container)}`;
          await api.json("DELETE", path, { query, signal }).catch(ignoring("NOT_FOUND"));
        },
      },
      { seeded: apiVolumes(api), empty: apiVolumes(api, { nocopy: "" }) },
    ),
    networks: networks(api),
    volumes: apiVolumes(api),
    images: podmanImages(
      apiImages(api, restateStopSignal, (reference, { signal }) =>
        storedLogin(reference, { files: loginFiles(env), env, signal }),
      ),
    ),
  };
}

/** An address that the user chose for podman is the only one tried. docker's are tried since podman often serves them. */
export function socketAddresses(env: Environment): string[] {
  if (env.CONTAINER_HOST) return [env.CONTAINER_HOST];
  const dockers = env.DOCKER_HOST && !env.DOCKER_TLS_VERIFY ? [env.DOCKER_HOST] : [];
  if (process.platform === "win32")
    return [...dockers, "npipe:////./pipe/podman-machine-default", "npipe:////./pipe/docker_engine"];
  return [
    ...dockers,
    ...(env.XDG_RUNTIME_DIR ? [`unix://${env.XDG_RUNTIME_DIR}/podman/podman.sock`] : []),
    "unix:///run/podman/podman.sock",
    "unix:///var/run/docker.sock",
  ];
}

async function ping(api: EngineApi, { signal }: Cancel): Promise<EngineVersion> {
  const report = parseReport(Version, await api.json("GET", "/version", { signal }));
  if (!report.Components?.some(({ Name }) => /podman/i.test(Name))) {
    throw new KindredError("ENGINE_UNAVAILABLE", `${api.address} belongs to another engine`);
  }
  return { version: checkVersion(report.Version), via: api.address };
}

function networks(api: EngineApi): Networks {
  const at = (network: string): string => `${LIBPOD}/networks/${encodeURIComponent(network)}`;
  return {
    async list(wanted, { signal }) {
      const reports = parseReport(
        z.array(z.unknown()),
        await api.json("GET", `${LIBPOD}/networks/json`, { signal }),
      );
      return reports.map(readNetwork).filter(({ labels }) => hasLabels(labels, wanted));
    },
    async inspect(name, { signal }) {
      const report = await api.json("GET", `${at(name)}/json`, { signal }).catch(ignoring("NOT_FOUND"));
      const network = report === undefined ? undefined : readNetwork(report);
      return network?.name === name || network?.id === name ? network : undefined;
    },
    async create(spec, options) {
      const body = networkBody(spec);
      await settled(options, ({ signal }) => api.json("POST", `${LIBPOD}/networks/create`, { body, signal }));
    },
    async remove(network, { signal }) {
      await api.json("DELETE", at(network), { signal }).catch(ignoring("NOT_FOUND"));
    },
  };
}
