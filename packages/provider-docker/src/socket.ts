import { homedir } from "node:os";
import {
  ignoring,
  KindredError,
  parseReport,
  remembered,
  type Cancel,
  type ContainerSpec,
  type EngineVersion,
  type Provider,
} from "@kindred/provider-kit";
import {
  apiContainers,
  apiImages,
  apiNetworks,
  apiVolumes,
  containerBody,
  findSocket,
  storedLogin,
  type ContainerBody,
  type EngineApi,
} from "@kindred/provider-kit/api";
import * as z from "zod/mini";
import { machineNeeds, readInfo, readServerVersion, type MachineNeeds } from "./engine.ts";
import { updateBody } from "./limits.ts";
import { dockerNetworks, readDockerNetwork } from "./networks.ts";
import {
  configFile,
  DEFAULT_HOST,
  locationOf,
  readClientSettings,
  readTls,
  type Environment,
} from "./settings.ts";

export async function overSocket(env: Environment, { signal }: Cancel): Promise<Provider> {
  const settings = await readClientSettings(env);
  if (!settings.isCertain && !env.DOCKER_HOST) {
    throw new KindredError(
      "ENGINE_UNAVAILABLE",
      `docker is not on PATH, and its context "${settings.context}" does not exist`,
    );
  }
  const [addresses, tls] = [await socketAddresses(env), await readTls(env, settings)];
  const api = await findSocket({ name: "docker", addresses, ping, tls, signal });
  return { ...overApi(api, env), locate: () => Promise.resolve(locationOf(env, settings)) };
}

export function overApi(api: EngineApi, env: Environment): Provider {
  const info = remembered(async (options) =>
    readInfo(
      await api.json("GET", "/info", options),
      api.address,
      await readClientSettings(env, api.address),
    ),
  );

  const networks = apiNetworks(api, readDockerNetwork);
  return {
    name: "docker",
    ping: (options) => ping(api, options),
    info,
    containers: {
      ...apiContainers(api, async (spec, options) => ({
        path: "/containers/create",
        query: { name: spec.name, platform: spec.platform },
        body: spec.machine ? machineBody(spec, machineNeeds(await info(options))) : containerBody(spec),
      })),
      async setLimits(container, limits, { signal }) {
        await api.json("POST", `/containers/${encodeURIComponent(container)}/update`, {
          body: updateBody(limits),
          signal,
        });
      },
      async reattach(Container, { name, ipv4, ipv6 }, { signal }) {
        const IPAMConfig = (ipv4 ?? ipv6) && { IPv4Address: ipv4, IPv6Address: ipv6 };
        const body = { Container, EndpointConfig: { IPAMConfig } };
        await api.json("POST", `/networks/${encodeURIComponent(name)}/connect`, { body, signal });
      },
    },
    networks: dockerNetworks(networks, async (name, { signal }) => {
      const query = { filters: JSON.stringify({ name: [name] }) };
      const listed = parseReport(
        z.array(z.object({ Id: z.string() })),
        await api.json("GET", "/networks", { query, signal }),
      );
      // Only a network's own report lists its containers.
      const reports = listed.map(({ Id }) =>
        api.json("GET", `/networks/${Id}`, { signal }).catch(ignoring("NOT_FOUND")),
      );
      return (await Promise.all(reports)).filter((report) => report !== undefined);
    }),
    volumes: apiVolumes(api),
    images: apiImages(api, undefined, (reference, { signal }) =>
      storedLogin(reference, { files: [configFile(env)], env, signal }),
    ),
  };
}

/** An address that the user chose is the only one tried. */
export async function socketAddresses(env: Environment): Promise<string[]> {
  const { host } = await readClientSettings(env);
  if (env.DOCKER_HOST || host !== DEFAULT_HOST) return [host];
  if (process.platform === "win32") return [host, "npipe:////./pipe/dockerDesktopLinuxEngine"];
  const rootless = env.XDG_RUNTIME_DIR ? [`unix://${env.XDG_RUNTIME_DIR}/docker.sock`] : [];
  const home = env.HOME ?? homedir();
  return [
    host,
    ...rootless,
    `unix://${home}/.docker/run/docker.sock`,
    `unix://${home}/.docker/desktop/docker.sock`,
  ];
}

async function ping(api: EngineApi, { signal }: Cancel): Promise<EngineVersion> {
  return {
    version: readServerVersion(await api.json("GET", "/version", { signal }), api.address),
    via: api.address,
  };
}

function machineBody(spec: ContainerSpec, needs: MachineNeeds): ContainerBody {
  const body = containerBody(spec);
  const HostConfig = {
    ...body.HostConfig,
    SecurityOpt: needs.securityOptions,
    UsernsMode: needs.hostUserNamespace ? "host" : undefined,
    Binds: [...body.HostConfig.Binds, ...needs.binds],
    Devices: needs.devices.map((path) => ({
      PathOnHost: path,
      PathInContainer: path,
      CgroupPermissions: "rwm",
    })),
  };
  return { ...body, HostConfig };
}
